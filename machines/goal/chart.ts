import { cancel, tell } from "../effects.ts";
import { announce, brake, pause, stop } from "./actions.ts";
import { type Goal, NO_GOAL } from "./context.ts";
import { goalSetup } from "./setup.ts";
import { acknowledgement, opening } from "./speech.ts";
import { verifying } from "./verifying.ts";

const cue = (params: Goal["cue"]) => ({ type: "cue", params }) as const;
const started = tell({ type: "work.started", by: "goal" });
const stopped = tell({ type: "work.stopped" });
const resume = { target: "#starting", actions: ["setLimits", "startAfresh", cue("resume"), started] } as const;
const pauseOnRestore = { target: "#paused", actions: ["stopForEventsCause", announce] } as const;
const stopAtLimit = { target: "#braked", actions: "stopAtLimit" } as const;
const announceNow = { target: "still", actions: announce } as const;
const setTimer = {
  type: "setTimer",
  params: ({ context }: { context: Goal }) => ({ until: context.wait?.until ?? 0 }),
} as const;

const turn = goalSetup.createStateConfig({
  id: "turn",
  description: "The model has the turn.",
  tags: "in-turn",
  initial: "opening",
  on: {
    "turn.decided": [
      {
        guard: { type: "reports", params: "complete" },
        target: ".verifying",
        actions: ["recordDecision", "takeTicket"],
      },
      {
        guard: { type: "reports", params: "ask" },
        target: "#asking",
        actions: ["recordDecision", "useTurn", stop("question")],
      },
      { guard: "blockedForGood", target: "#blocked", actions: ["recordDecision", "useTurn", stop("blocker")] },
      { guard: "repeatsItself", target: "#braked", actions: ["recordDecision", "useTurn", stop("repeated")] },
      { target: "#between", actions: ["recordDecision", "useTurn"] },
    ],
    "turn.ended": [
      { guard: "alreadyReminded", target: "#braked", actions: ["useTurn", stop("no-decision")] },
      { target: "#between", actions: ["recordNoDecision", "useTurn", cue("remind")] },
    ],
    "turn.overlong": { actions: ["recordNoDecision", "useTurn"] },
    "turn.requesting": [
      { guard: "atLimitByNow", ...stopAtLimit },
      { guard: "makesNoProgress", ...brake("no-progress") },
    ],
    "turn.braked": { target: "#braked", actions: "stopForEventsCause" },
    "turn.failed": [
      { guard: "mayRetry", target: "#waiting", actions: ["waitForProvider", cue("retry")] },
      pause("provider"),
    ],
    "turn.interrupted": ".working",
    "turn.lost": { target: "#starting", actions: cue("resume") },
  },
  states: {
    opening: {
      description: "No request is made until every check has had its first run.",
      always: [{ guard: "unprepared", target: "preparing" }, { target: "working" }],
    },
    preparing: {
      description: "Each new check runs once, to see how it stands before the work.",
      tags: ["preparing", "checking"],
      entry: ["startClock", { type: "prepareGoal", params: ({ context }) => ({ id: context.id }) }],
      exit: cancel("proofs"),
      on: {
        "goal.prepared": {
          guard: "forThisGoal",
          target: "working",
          actions: [{ type: "showChecks", params: ({ context }) => ({ isStart: !context.baseline }) }, "keepFirstRuns"],
        },
        "turn.interrupted": "opening",
      },
    },
    working: {
      description: "It works towards its next report.",
      entry: "startClock",
      exit: "clock",
      on: {
        "goal.checkAdded": { guard: "forThisGoal", actions: "addCheck" },
        "usage.spent": { actions: ["spend", "clock"] },
        "dialog.opened": { target: "prompting", actions: "waitForDialog" },
      },
    },
    prompting: {
      description: "A question or confirmation is open.",
      exit: "endWait",
      on: { "dialog.closed": "working" },
    },
    verifying,
  },
});

const active = goalSetup.createStateConfig({
  description: "The goal moves on by itself.",
  tags: "busy",
  initial: "starting",
  entry: "unstop",
  on: {
    "goal.pause": pause("user"),
    "user.escaped": pause("escape"),
    fault: pause("fault"),
    // A new run, so that the model is briefed on them and no result of the old proofs can count.
    "goal.resume": [{ guard: "changesProofs", ...resume }, { actions: "setLimits" }],
    "goal.edit": { target: ".starting", actions: ["edit", "startAfresh", cue("resume"), started] },
    "user.message": { actions: "note" },
    "usage.spent": { actions: "spend" },
    "handoff.start": { guard: "outOfRoom", actions: "countHandoff" },
    "handoff.started": "#suspended",
    restored: [{ guard: "resumesByItself", target: ".starting", actions: cue("resume") }, pauseOnRestore],
  },
  states: {
    starting: {
      id: "starting",
      description: "It needs a run of its own, which opens with the objective or a resume.",
      tags: "wants-turn",
      always: { guard: "atLimit", ...stopAtLimit },
      on: {
        "turn.granted": [
          {
            guard: { type: "grantedVia", params: "run" },
            target: "turn",
            actions: { type: "startTurn", params: opening },
          },
          // That run is briefed on the goal, so the goal's limits and stops must hold in it.
          { guard: "sideAnswerGoesFirst", target: "ready" },
        ],
      },
    },
    turn,
    between: {
      id: "between",
      description: "A turn is used up, and the brakes decide whether another may follow.",
      always: [
        { guard: "atLimit", ...stopAtLimit },
        { guard: "makesNoProgress", ...brake("no-progress") },
        {
          guard: "askedToWait",
          target: "waiting",
          actions: ["waitAsAsked", { type: "answer", params: { text: "goal#waiting" } }],
        },
        { target: "ready" },
      ],
    },
    ready: {
      description: "It asks for the next turn. A message that gets in first takes that turn instead.",
      tags: ["wants-turn", "can-follow"],
      always: { guard: "atLimit", ...stopAtLimit },
      on: {
        "turn.granted": [
          {
            guard: { type: "grantedVia", params: "result" },
            target: "turn",
            actions: { type: "answer", params: acknowledgement },
          },
          {
            guard: { type: "grantedVia", params: "run" },
            target: "turn",
            actions: { type: "startTurn", params: opening },
          },
        ],
        "turn.requesting": "turn",
      },
    },
    waiting: {
      id: "waiting",
      description: "No request until a stored deadline or a message: the model asked for that, or the provider failed.",
      entry: setTimer,
      exit: ["endWait", cancel("timer")],
      on: {
        "timer.fired": { guard: "deadlineCame", target: "ready" },
        "turn.requesting": "turn",
        "goal.resume": resume,
        restored: { guard: "keepsWaiting", actions: setTimer },
      },
    },
  },
});

const paused = goalSetup.createStateConfig({
  id: "paused",
  description: "Stopped by the user, a limit or a brake.",
  entry: stopped,
  initial: "still",
  states: {
    still: { description: "Nothing runs until the user resumes it." },
    rechecking: {
      description: "After a limit or brake the checks run once more, so that the pause can say how they stand.",
      tags: ["busy", "checking"],
      entry: "recheck",
      exit: cancel("proofs"),
      on: {
        "goal.checked": { guard: "forTheseChecks", target: "still", actions: ["keepVerdict", announce] },
        "goal.edit": { target: "still", actions: ["edit", announce] },
        "goal.pause": announceNow,
        "user.escaped": announceNow,
        fault: announceNow,
        restored: "still",
      },
    },
    braked: {
      id: "braked",
      description: "A limit or brake has stopped it.",
      always: [{ guard: "nothingToCheck", ...announceNow }, { target: "rechecking" }],
    },
  },
});

const unfinished = goalSetup.createStateConfig({
  description: "There is work left.",
  initial: "active",
  on: {
    "goal.resume": resume,
    "goal.edit": { actions: "edit" },
    "goal.close": { target: "#complete", actions: stop("closed") },
    "goal.checked": { guard: "forTheseChecks", actions: "keepVerdict" },
    "context.compacted": { actions: "countCompaction" },
    "handoff.opened": { target: "#handedOff", actions: stop("handed-off") },
  },
  states: {
    active,
    suspended: {
      id: "suspended",
      description: "It stands still for a handoff, then goes on here or in the new session.",
      on: {
        "goal.pause": pause("user"),
        "usage.spent": { actions: "spend" },
        "handoff.arrived": { target: "#starting", actions: cue("resume") },
        "handoff.abandoned": [{ guard: "carriesOn", target: "#starting", actions: cue("resume") }, pause("handoff")],
        fault: pause("fault"),
        restored: [{ guard: "arriving" }, pauseOnRestore],
      },
    },
    asking: {
      id: "asking",
      description: "The model has a question, or insists on weakened checks. The user's reply resumes the goal.",
      entry: [stopped, announce],
      on: {
        "user.message": { target: "#turn", actions: ["note", "grantReplyTurn", "startAfresh", started] },
        "goal.pause": pause("user"),
      },
    },
    paused,
    blocked: { id: "blocked", description: "The same blocker stood for three turns.", entry: [stopped, announce] },
  },
});

export const goalChart = goalSetup.createMachine({
  id: "goal",
  context: NO_GOAL,
  initial: "none",
  on: {
    "goal.start": { target: "#starting", actions: ["begin", started] },
    "goal.clear": { target: ".none", actions: ["forget", stopped] },
  },
  states: {
    none: { description: "No goal on this branch." },
    unfinished,
    complete: {
      id: "complete",
      description: "Verified, reviewed, reported done under --no-review, or closed by the user.",
      entry: announce,
    },
    handedOff: {
      id: "handedOff",
      description: "It lives on in another session, and comes back only if that session never reached the disk.",
      on: { restored: { guard: "targetMissing", ...pause("restart") } },
    },
  },
});
