import { tell } from "../effects.ts";
import { job } from "../job.ts";
import * as loop from "../loop/states.ts";
import { cue, halt, stop, stopAtLimit, stopFor } from "../loop/states.ts";
import type { StopCause } from "../stops.ts";
import { NO_GOAL } from "./context.ts";
import { goalSetup, stopQuoting } from "./setup.ts";
import { acknowledgement, opening } from "./speech.ts";
import { verifying } from "./verifying.ts";

const started = tell({ type: "work.started", by: "goal" });
const stopped = tell({ type: "work.stopped" });
const orphanRun = tell({ type: "run.orphaned" });
const announce = { type: "announce", params: { workflow: "goal" } } as const;
const resume = { target: "#starting", actions: ["setLimits", "startAfresh", cue("resume"), started] } as const;
/** For a goal that is not taking turns, so that any run is the user's own and goes on. */
const pause = (cause: StopCause) => ({ target: "#paused", actions: [stop(cause), announce] }) as const;
const pauseOnRestore = { target: "#paused", actions: ["stopOnRestore", announce] } as const;
const announceNow = { target: "still", actions: announce } as const;
const preparation = job("prepareGoal");

const turn = goalSetup.createStateConfig({
  id: "turn",
  description: "The model has the turn.",
  tags: "in-turn",
  initial: "opening",
  on: {
    ...loop.duringTurn,
    "turn.decided": [
      { guard: { type: "reports", params: "complete" }, target: ".verifying", actions: "recordDecision" },
      {
        guard: { type: "reports", params: "ask" },
        target: "#asking",
        actions: ["recordDecision", "useTurn", stopQuoting("question")],
      },
      { guard: "blockedForGood", target: "#blocked", actions: ["recordDecision", "useTurn", stopQuoting("blocker")] },
      { guard: "repeatsItself", target: "#stopped", actions: ["recordDecision", "useTurn", stop("repeated")] },
      { target: "#between", actions: ["recordDecision", "useTurn"] },
    ],
    "turn.ended": [
      { guard: "alreadyReminded", target: "#stopped", actions: ["useTurn", stop("no-decision")] },
      { target: "#between", actions: ["countSilentTurn", cue("remind")] },
    ],
    "turn.unreportable": stopFor("no-tool"),
    "turn.interrupted": ".opening",
  },
  states: {
    opening: {
      description: "No request is made until every check has had its first run.",
      always: [{ guard: "unprepared", target: "preparing" }, { target: "working" }],
    },
    preparing: {
      description: "Each new check runs once, to see how it stands before the work.",
      tags: ["preparing", "checking"],
      entry: ["startClock", ...preparation.entry],
      exit: preparation.exit,
      on: {
        "goal.prepared": {
          target: "working",
          actions: [{ type: "showChecks", params: ({ context }) => ({ isStart: !context.baseline }) }, "keepFirstRuns"],
        },
      },
    },
    working: {
      ...loop.working,
      on: { ...loop.working.on, "goal.checkAdded": { guard: "forThisGoal", actions: "addCheck" } },
    },
    prompting: loop.prompting,
    verifying,
  },
});

const { starting, ready } = loop.asking({ opening, acknowledgement });

const active = goalSetup.createStateConfig({
  description: "The goal moves on by itself.",
  tags: ["loop", "busy"],
  initial: "starting",
  entry: "clearStop",
  on: {
    ...loop.whileOn,
    "goal.pause": stopFor("user"),
    "goal.close": { target: "#complete", actions: [stop("closed"), halt] },
    "goal.clear": { target: "#goal.none", actions: ["forget", halt, stopped] },
    // A new run, so that the model is briefed on them and no result of the old proofs can count.
    "goal.resume": [{ guard: "changesProofs", ...resume }, { actions: "setLimits" }],
    "goal.edit": { target: ".starting", actions: ["edit", "startAfresh", cue("resume"), started] },
    "user.message": { actions: "note" },
    // No brake holds while it is suspended, so the run ends even if the user opened it.
    "handoff.start": [
      { guard: { type: "handoffBy", params: "threshold" }, actions: ["countHandoff", orphanRun] },
      { guard: { type: "handoffBy", params: "user" }, actions: orphanRun },
    ],
    "handoff.started": "#suspended",
    restored: [{ guard: "resumesByItself", target: ".starting", actions: cue("resume") }, pauseOnRestore],
  },
  states: {
    starting,
    turn,
    between: {
      id: "between",
      description: "A turn is used up, and the brakes decide whether another may follow.",
      always: [
        ...loop.brakes,
        {
          guard: "askedToWait",
          target: "waiting",
          actions: ["waitAsAsked", { type: "answer", params: { text: "goal#waiting" } }],
        },
        { target: "ready" },
      ],
    },
    ready,
    waiting: {
      ...loop.waiting,
      on: { ...loop.waiting.on, "goal.resume": resume, restored: { guard: "keepsWaiting", actions: loop.timer.entry } },
    },
  },
});

const paused = goalSetup.createStateConfig({
  id: "paused",
  description: "Stopped by the user, a limit or a brake.",
  entry: stopped,
  initial: "still",
  // A message that was queued when the run was halted is kept for the resume.
  on: { "user.message": { guard: "cameLate", actions: "note" } },
  states: {
    still: { description: "Nothing runs until the user resumes it." },
    stopped: {
      id: "stopped",
      description: "It was taking turns, so the run ends too.",
      entry: halt,
      always: [{ guard: "worthRechecking", target: "rechecking" }, announceNow],
    },
    rechecking: {
      description: "After a limit or brake the checks run once more, so that the pause can say how they stand.",
      tags: ["busy", "checking"],
      ...job("recheck"),
      on: {
        "goal.rechecked": { target: "still", actions: ["keepVerdict", announce] },
        "goal.edit": { target: "still", actions: ["edit", announce] },
        "goal.pause": announceNow,
        "user.escaped": announceNow,
        fault: announceNow,
        restored: "still",
      },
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
        "handoff.paused": pause("user"),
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
        "user.message": [
          { guard: "budgetIsSpent", target: stopAtLimit.target, actions: ["note", stopAtLimit.actions] },
          { target: "#turn", actions: ["note", "grantReplyTurn", "startAfresh", started] },
        ],
        "goal.pause": pause("user"),
      },
    },
    paused,
    blocked: {
      id: "blocked",
      description: "The same blocker stood for three turns.",
      entry: [halt, stopped, announce],
    },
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
