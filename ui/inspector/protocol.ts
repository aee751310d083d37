import type { Headline } from "../../machines/headline.ts";

// What the server tells the page. The page is compiled for the browser, so this file imports nothing of Node's.

/** One event, and what followed from it. A saved entry holds only the types of its event and effects. */
export interface Step {
  event: { type: string; at: number };
  effects: { type: string; params?: unknown }[];
  /** New values by dotted path, as in the saved format: `goal.state`, `goal.used.turns`. */
  set: Record<string, unknown>;
  /** Present when the goal or burst has news. */
  headline?: Headline;
  /** The events that a developer can send from here, by chart. */
  choices?: Record<string, string[]>;
}

export interface About {
  mode: "live" | "saved" | "play";
  title: string;
  charts: string[];
}

/** Replaces the steps from this index on. */
export interface Update {
  from: number;
  steps: Step[];
}
