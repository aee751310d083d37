import type { TSchema } from "typebox";
import type { AnyStateMachine, ContextFrom, EventFromLogic, SnapshotFrom } from "xstate";
import type { Stamp } from "./events.ts";
import type { Headline } from "./headline.ts";

// What a workflow declares. The orchestrator, the saved record, the status, the handoff, the verifier and the inspector
// know a workflow only by this.

/** An event before the runner has stamped it. */
export type WithoutStamp<Event> = Event extends unknown ? Omit<Event, keyof Stamp> : never;

/** What one workflow can impose on the others. */
export type Condition =
  /** Nothing may be changed. */
  | "read-only"
  /** The model's tools are those of a mode. */
  | "tools-locked"
  /** The next turns are spoken for. */
  | "turns-taken"
  /** The run is on a budget that is used up. */
  | "budget-spent"
  /** The conversation is about to move to another session. */
  | "leaving";

export interface Workflow<Chart extends AnyStateMachine = AnyStateMachine, Effects = unknown, Status = unknown> {
  chart: Chart;
  /** Of its context, which is saved. */
  schema: TSchema;
  /** Only for its type: the params of each effect of its own, by name. */
  effects: Effects;
  /** If it asks for turns: the lowest goes first. The user's own input goes before them all. */
  priority?: number;
  /** What it asks for is an idle Pi, not a run. */
  needsIdlePi?: true;
  /** What it imposes on the other workflows now, with the reason that the user is given. */
  imposes?(snapshot: SnapshotFrom<Chart>): false | { conditions: Condition[]; reason: string };
  /** Its events that another workflow's condition refuses. */
  excludedBy?: { [Type in EventFromLogic<Chart>["type"]]?: Condition[] };
  /** Its own reason to refuse an event now. */
  refuses?(snapshot: SnapshotFrom<Chart>, event: WithoutStamp<EventFromLogic<Chart>>): string | false | null;
  /** For a mode: the state that it is put in when the saved state is unreadable and it may have been on. */
  lock?: string;
  movesWithHandoff?(snapshot: SnapshotFrom<Chart>): boolean;
  /** Its fields of `/status --json`. Scripts depend on them, so they only ever grow. */
  status?(snapshot: SnapshotFrom<Chart>): Status;
  /** Its line of `/status`. */
  summary?(snapshot: SnapshotFrom<Chart>): string;
  /** For the inspector, from the saved form: snapshots are too slow to rebuild for every entry. */
  headline?(state: string, context: ContextFrom<Chart>): Headline | undefined;
}

/** Gives a declaration its types. */
export function workflow<Chart extends AnyStateMachine, Effects, Status = unknown>(
  declaration: Workflow<Chart, Effects, Status>,
): Workflow<Chart, Effects, Status> {
  return declaration;
}
