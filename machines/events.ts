import type { Decision } from "./decision.ts";
import type { GoalSpec } from "./goal/context.ts";

// The events that more than one chart hears. A chart's own events are declared beside it.

/** What the runner adds to every event, since the charts can see neither the clock nor Pi. */
export interface Stamp {
  at: number;
  /** Tells apart the events of one millisecond. */
  serial?: number;
  /** The user has a message queued in Pi. */
  userWaiting?: boolean;
}

/** Why the charts were loaded. "handoff" is the first start of the session that a handoff opened. */
export type RestoreCause = "restart" | "reload" | "tree" | "fork" | "handoff" | "damaged";

export interface Failure {
  /** Only the first two can pass by themselves. */
  kind: "transient" | "usage-limit" | "lasting";
  message: string;
  /** The waits before each further try. */
  delaysMs: number[];
}

export type RunOutcome =
  { how: "completed"; text: string } | { how: "failed"; failure: Failure } | { how: "aborted" } | { how: "compacting" };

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
  | { type: "fault"; message: string; job?: string }
  | { type: "run.started" }
  | { type: "run.settled"; outcome: RunOutcome }
  | { type: "user.escaped" }
  /** A message that the user typed has reached the model. A `late` one came in a run that we had aborted. */
  | { type: "user.message"; text: string; late?: boolean }
  | { type: "usage.spent"; tokens: number; cost: number; answered: boolean }
  | { type: "dialog.opened"; question: string }
  | { type: "dialog.closed" };

/** Told by the run chart and the orchestrator. */
type TurnNews =
  /**
   * The turn starts a new run, follows in the same run through the report's result, or needs only an idle Pi.
   * Of the workflows, only the one that it is granted `to` hears it.
   */
  | { type: "turn.granted"; to: string; via: "run" | "result" | "idle" }
  | { type: "turn.requesting" }
  | { type: "turn.decided"; decision: Decision; worked: boolean }
  | { type: "turn.ended"; text: string; worked: boolean }
  | { type: "turn.overlong"; worked: boolean }
  | { type: "turn.failed"; failure: Failure }
  /** `detail` names the tool that is being repeated. */
  | { type: "turn.looping"; detail: string }
  /** The report tool is not active, or keeps failing with `detail`. */
  | { type: "turn.unreportable"; detail: string }
  /** The workflow that had the turn has left it. */
  | { type: "run.orphaned" }
  /** The run that we aborted has ended, so a workflow that took its turn in it meanwhile needs another. */
  | { type: "turn.lost" }
  /** `/compact` aborted the run. */
  | { type: "turn.interrupted" };

/** Told by one workflow to the others. The first two are also the user's commands. */
type WorkNews =
  | { type: "goal.start"; spec: GoalSpec }
  /** With a `document`, as for an approved plan, no summary is needed. */
  | { type: "handoff.start"; focus: string; by: "user" | "threshold" | "plan"; document?: string }
  /** The user started or resumed a goal or burst. */
  | { type: "work.started"; by: string }
  /** A mode has begun in which nothing may take turns. */
  | { type: "work.forbidden" }
  /** A goal or burst was stopped, and the run must end with it. */
  | { type: "run.halted" }
  /** A goal or burst stopped unfinished, so nothing automatic may follow until the user acts. */
  | { type: "work.stopped" }
  | { type: "context.compacted" }
  | { type: "handoff.started" }
  | { type: "handoff.abandoned"; message: string; carryOn: boolean }
  /** The session that a handoff opened is ready, or is to start with its work paused. */
  | { type: "handoff.arrived" }
  | { type: "handoff.paused" }
  /** Also sent by the effect, as the old session closes. */
  | { type: "handoff.opened"; target: string };

export type SharedEvent = HostEvent | TurnNews | WorkNews;

/** What a chart with these events of its own can be sent. */
export type Heard<Own> = (Own | SharedEvent) & Stamp;
