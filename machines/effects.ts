import type { SharedEvent } from "./events.ts";
import type { OfJob } from "./job.ts";

/** The custom message type of the line that opens an automatic run. Its details are the name of its text. */
export const CUE_TYPE = "statecraft-cue";

/** A text of `resources/texts`, by name, for the model. */
export interface Say {
  text: string;
  values?: Record<string, string | number>;
  /** Further texts, each on a new line. */
  more?: Say[];
}

/** The effects that any chart may ask for, with their params. */
export interface SharedEffects {
  /** Handled by the orchestrator, which passes the event to every chart within the same step. */
  tell: SharedEvent;
  /** Starts a run. Only a chart that was just granted the turn may. */
  startTurn: Say | { asUser: string };
  /** The text of the report tool's result. */
  answer: Say;
  /** Ends a job's timer, process or request. */
  cancel: OfJob;
  /** Shows how a goal or burst stopped. */
  announce: { workflow: "goal" | "burst" };
  notice: { text: string; level: "info" | "warning" | "error" };
}

/** What the orchestrator reads from a chart's states. */
export type Tag =
  /** Asks for the next turn. */
  | "wants-turn"
  /** Can take it inside the current run. */
  | "can-follow"
  /** The run belongs to this chart, and is aborted when the chart leaves. */
  | "in-turn"
  /** Nobody else gets a turn meanwhile. */
  | "holds-turns"
  /** Will move on without the user, so a headless Pi stays alive for it. */
  | "busy"
  /** A goal or burst is on, so every request is counted and braked. */
  | "loop"
  /** It waits for the user to close a dialog. */
  | "prompting"
  /** A mode limits the model's tools. */
  | "locks-tools";

type Declared<Effects> = { [Name in keyof Effects]: (args: unknown, params: Effects[Name]) => void };

/** Declares effects as named actions that do nothing: `transition()` returns them, and the runner runs their handlers. */
export function declareEffects<Own>(...names: (keyof Own)[]): Declared<Own & SharedEffects> {
  const all = ["tell", "startTurn", "answer", "cancel", "announce", "notice", ...names];
  return Object.fromEntries(all.map((name) => [name, () => {}])) as unknown as Declared<Own & SharedEffects>;
}

export function tell<const Event extends SharedEffects["tell"]>(event: Event): { type: "tell"; params: Event } {
  return { type: "tell", params: event };
}
