import { Type } from "typebox";
import { setup } from "xstate";
import { narrow } from "../context.ts";
import { cancel, declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";

export type CompactionEnd = "compacted" | "failed" | "cancelled";

type CompactionEvent = Heard<
  | { type: "context.measured"; full: boolean }
  /** The response that filled the context, and its tools, have finished. */
  | { type: "compaction.boundary"; action: "summarize" | "hand-off" | "skip" }
  | { type: "summary.ended"; how: CompactionEnd }
  // Pi's own compactions: its threshold, an overflow, or /compact.
  | { type: "compaction.started" }
  | { type: "compaction.ended"; how: CompactionEnd }
>;

export interface CompactionEffects {
  /** Holds a `turn_end` handler, which is too costly to hold at any other time. */
  awaitBoundary: undefined;
  summarize: undefined;
}

export const Compaction = Type.Object({});

const compacted = tell({ type: "context.compacted" });
const escaped = tell({ type: "user.escaped" });
const ended = (how: CompactionEnd) => ({ type: "ended", params: how }) as const;

export const compactionChart = setup({
  types: { events: {} as CompactionEvent },
  guards: {
    full: ({ event }, full: boolean) => narrow(event, "context.measured").full === full,
    chooses: ({ event }, action: string) => narrow(event, "compaction.boundary").action === action,
    ended: ({ event }, how: CompactionEnd) => "how" in event && event.how === how,
    granted: ({ event }) => narrow(event, "turn.granted").to === "compaction",
  },
  actions: declareEffects<CompactionEffects>("awaitBoundary", "summarize"),
}).createMachine({
  id: "compaction",
  initial: "watching",
  states: {
    watching: {
      description: "There is room in the context.",
      on: {
        "context.measured": { guard: { type: "full", params: true }, target: "due" },
        "compaction.started": "external",
      },
    },
    due: {
      description: "The threshold is crossed. Compaction waits for the tools under way.",
      entry: "awaitBoundary",
      exit: cancel("boundary"),
      on: {
        "compaction.boundary": [
          { guard: { type: "chooses", params: "summarize" }, target: "summarizing" },
          {
            guard: { type: "chooses", params: "hand-off" },
            target: "spent",
            actions: tell({ type: "handoff.start", focus: "", by: "threshold" }),
          },
          { target: "watching" },
        ],
        "compaction.started": "external",
        restored: "watching",
        fault: "watching",
      },
    },
    summarizing: {
      description: "We are writing the summary, inside the run.",
      entry: "summarize",
      exit: cancel("summary"),
      on: {
        "summary.ended": [{ guard: ended("compacted"), target: "spent", actions: compacted }, { target: "spent" }],
        restored: "spent",
        fault: "spent",
      },
    },
    spent: {
      description: "This crossing has had its one try. Only a measurement with room re-arms it.",
      on: {
        "context.measured": { guard: { type: "full", params: false }, target: "watching" },
        "compaction.started": "external",
      },
    },
    external: {
      description: "Pi is compacting.",
      tags: ["busy", "holds-turns"],
      on: {
        "compaction.ended": [
          { guard: ended("compacted"), target: "spent", actions: compacted },
          { guard: ended("cancelled"), target: "spent", actions: escaped },
          { target: "spent" },
        ],
        "turn.interrupted": "interrupting",
        restored: "spent",
      },
    },
    interrupting: {
      description: "Pi is compacting, and aborted a run to do so.",
      tags: ["busy", "holds-turns"],
      on: {
        "compaction.ended": [
          { guard: ended("compacted"), target: "resuming", actions: compacted },
          { guard: ended("cancelled"), target: "spent", actions: escaped },
          { target: "resuming" },
        ],
        "run.started": "external",
        "run.orphaned": "external",
        "work.started": "external",
        "work.stopped": "external",
        "user.escaped": "external",
        "handoff.started": "external",
        restored: "spent",
        fault: "external",
      },
    },
    resuming: {
      description: "The interrupted work asks to go on, once.",
      tags: ["busy", "wants-turn"],
      on: {
        "turn.granted": {
          guard: "granted",
          target: "spent",
          actions: { type: "startTurn", params: { text: "turn#interrupted" } },
        },
        // A handoff that was queued goes first, and its document covers the interrupted work.
        "handoff.started": "spent",
        fault: "spent",
      },
    },
  },
});
