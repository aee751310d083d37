import type { Decision } from "./decision.ts";

// The events that more than one chart hears. A chart's own events are declared beside it.

/** What the runner adds to every event, since the charts can see neither the clock nor Pi. */
export interface Stamp {
  at: number;
  /** The user has a message queued in Pi. */
  userWaiting?: boolean;
}

export type Asker = "handoff" | "compaction" | "aside" | "goal" | "burst";

/** Why the charts were loaded. "handoff" is the first start of the session that a handoff opened. */
export type RestoreCause = "restart" | "reload" | "tree" | "fork" | "handoff" | "damaged";

export interface Failure {
  /** Only the first two can pass by themselves. */
  kind: "transient" | "usage-limit" | "lasting";
  message: string;
  /** The waits before each further try. */
  delaysMs: number[];
}

/** From Pi and the runner. */
type HostEvent =
  | {
      type: "restored";
      cause: RestoreCause;
      autoResume: boolean;
      /** This session handed off to one that is not on disk. */
      targetMissing: boolean;
    }
  /** A change could not be saved, or an effect threw. Whatever is under way stops. */
  | { type: "fault"; message: string }
  | { type: "run.started" }
  | { type: "user.escaped" }
  /** A message that the user typed has reached the model. A `late` one came in a run that we had aborted. */
  | { type: "user.message"; text: string; late?: boolean }
  | { type: "usage.spent"; tokens: number; cost: number; answered: boolean }
  | { type: "dialog.opened"; question: string }
  | { type: "dialog.closed" };

/** Told by the run chart and the orchestrator. */
type TurnNews =
  /** The turn starts a new run, follows in the same run through the report's result, or needs only an idle Pi. */
  | { type: "turn.granted"; to: Asker; via: "run" | "result" | "idle" }
  | { type: "turn.requesting" }
  | { type: "turn.decided"; decision: Decision; ticket: string; worked: boolean }
  | { type: "turn.ended"; text: string; worked: boolean }
  | { type: "turn.overlong"; worked: boolean }
  | { type: "turn.failed"; failure: Failure }
  | { type: "turn.braked"; cause: "loop" | "no-tool"; detail: string }
  /** The workflow that had the turn has left it. */
  | { type: "run.orphaned" }
  /** The run that we aborted has ended, so a workflow that took its turn in it meanwhile needs another. */
  | { type: "turn.lost" }
  /** `/compact` aborted the run. */
  | { type: "turn.interrupted" };

/** Told by one workflow to the others. */
type WorkNews =
  /** The user started or resumed a goal or burst. */
  | { type: "work.started"; by: "goal" | "burst" }
  /** A goal or burst stopped unfinished, so nothing automatic may follow until the user acts. */
  | { type: "work.stopped" }
  | { type: "context.compacted" }
  | { type: "handoff.started" }
  | { type: "handoff.abandoned"; message: string; carryOn: boolean }
  /** Also sent by the effect, as the old session closes. */
  | { type: "handoff.opened"; target: string };

export type SharedEvent = HostEvent | TurnNews | WorkNews;

/** What a chart with these events of its own can be sent. */
export type Heard<Own> = (Own | SharedEvent) & Stamp;
