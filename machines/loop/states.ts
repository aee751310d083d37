import { type Say, type SharedEffects, tell } from "../effects.ts";
import { job } from "../job.ts";
import type { StopCause } from "../stops.ts";
import type { Loop } from "./context.ts";

// The states in which a workflow takes turns, and their budget, brakes and retry. A workflow builds its chart from
// them, and adds its policy: what a report means, and what follows a stop.
//
// It must give a state the id "stopped", and define the action "countOverlongTurn".

export const cue = (params: Loop["cue"]) => ({ type: "cue", params }) as const;
export const stop = (cause: StopCause) => ({ type: "stop", params: cause }) as const;
export const stopFor = (cause: StopCause) => ({ target: "#stopped", actions: stop(cause) }) as const;
export const stopAtLimit = { target: "#stopped", actions: "stopAtLimit" } as const;
/** Ends the run, whoever opened it, and leaves any queued message for the resume. */
export const halt = tell({ type: "run.halted" });

/** Before any turn. */
export const brakes = [
  { guard: "atLimit", ...stopAtLimit },
  { guard: "makesNoProgress", ...stopFor("no-progress") },
] as const;

/** For the state that holds all of those below. */
export const whileOn = {
  "user.escaped": stopFor("escape"),
  fault: stopFor("fault"),
  "turn.looping": stopFor("loop"),
  "turn.overlong": { actions: "countOverlongTurn" },
  "usage.spent": { actions: "spend" },
} as const;

const eachRequest = {
  "turn.requesting": [{ guard: "atLimitByNow", ...stopAtLimit }, brakes[1]],
} as const;

const clocked = { entry: "startClock", exit: "readClock" } as const;
const timedSpending = { "usage.spent": { actions: ["spend", "readClock"] } } as const;

/** For the state in which the model has the turn, which holds `working` and `prompting`. */
export const duringTurn = {
  ...eachRequest,
  "turn.failed": [
    { guard: "mayRetry", target: "#waiting", actions: ["waitForProvider", cue("retry")] },
    stopFor("provider"),
  ],
  "turn.lost": { target: "#starting", actions: cue("resume") },
} as const;

export const working = {
  description: "It works towards its next report.",
  ...clocked,
  on: { ...timedSpending, "dialog.opened": { target: "prompting", actions: "waitForDialog" } },
} as const;

export const prompting = {
  description: "A question or confirmation is open.",
  tags: "prompting",
  exit: "endWait",
  on: { "dialog.closed": "working" },
} as const;

export const timer = job("setTimer", ({ context }: { context: Loop }) => ({ until: context.wait?.until ?? 0 }));

export const waiting = {
  id: "waiting",
  description: "No request until a stored deadline or a message.",
  entry: timer.entry,
  exit: ["endWait", ...timer.exit],
  always: brakes[0],
  on: { "timer.fired": "ready", "turn.requesting": "turn" },
} as const;

/** What the workflow says to the model as a turn begins. */
interface Speech<Context> {
  /** In a new run. */
  opening(args: { context: Context }): SharedEffects["startTurn"];
  /** As the result of the last turn's report. */
  acknowledgement(args: { context: Context }): Say;
}

/** The two states that ask for a turn. */
export function asking<Context>({ opening, acknowledgement }: Speech<Context>) {
  const inNewRun = {
    guard: { type: "grantedVia", params: "run" },
    target: "turn",
    actions: { type: "startTurn", params: opening },
  } as const;
  const inSameRun = {
    guard: { type: "grantedVia", params: "result" },
    target: "turn",
    actions: { type: "answer", params: acknowledgement },
  } as const;
  return {
    starting: {
      id: "starting",
      description: "It needs a run. One that was under way before it ends first, counted and braked meanwhile.",
      tags: "wants-turn",
      ...clocked,
      always: brakes[0],
      on: {
        ...eachRequest,
        ...timedSpending,
        "turn.granted": inNewRun,
        // Every run is briefed as it starts, so one that gets in first takes the turn.
        "run.started": "ready",
        // The wait for the user was not working time.
        "dialog.closed": { actions: "startClock" },
        "turn.failed": [{ guard: "mayRetry", target: "#waiting", actions: "waitForProvider" }, stopFor("provider")],
      },
    },
    ready: {
      id: "ready",
      description: "It asks for the next turn. A message that gets in first takes that turn instead.",
      tags: ["wants-turn", "can-follow"] as string[],
      always: brakes,
      on: { "turn.granted": [inSameRun, inNewRun], "turn.requesting": "turn" },
    },
  } as const;
}
