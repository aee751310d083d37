import { setup } from "xstate";
import { narrow } from "../context.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";
import { Awaiting, job, jobActions, type OfJob } from "../job.ts";

export type CompactionEnd = "compacted" | "failed" | "cancelled";

/** The response that filled the context, and its tools, have finished. */
export interface Boundary {
  /** Another request will follow in this run. */
  goesOn: boolean;
  /** The goal was started with `--fresh`. */
  wantsHandoff: boolean;
  /** Pi's own threshold is crossed too, or another extension has handed Pi a compaction. */
  othersCompact: boolean;
  /** There is more than the recent part that a compaction keeps. */
  hasOlderPart: boolean;
}

type CompactionEvent = Heard<
  /** `filled` is the context's size as a share of our threshold. */
  | { type: "context.measured"; filled: number }
  | ({ type: "compaction.boundary" } & Boundary & OfJob)
  | ({ type: "summary.ended"; how: CompactionEnd } & OfJob)
  // Pi's own compactions: its threshold, an overflow, or /compact.
  /** Only ever admitted or refused: Pi has reached its threshold. The shares are of the window. */
  | { type: "compaction.proposed"; filled: number; wouldFree: number; mayPutOff: boolean; workHasStopped: boolean }
  | { type: "compaction.started" }
  | { type: "compaction.ended"; how: CompactionEnd }
>;

export interface CompactionEffects {
  /** Holds a `turn_end` handler, which is too costly to hold at any other time. */
  awaitBoundary: OfJob;
  summarize: OfJob;
}

export const Compaction = Awaiting;

/** Just under the threshold is not room: the next tool result would cross it again. */
export const ROOMY = 0.85;

const compacted = tell({ type: "context.compacted" });
const escaped = tell({ type: "user.escaped" });
const ended = (how: CompactionEnd) => ({ type: "ended", params: how }) as const;

export const compactionChart = setup({
  types: { context: {} as Awaiting, events: {} as CompactionEvent },
  guards: {
    full: ({ event }) => narrow(event, "context.measured").filled >= 1,
    roomy: ({ event }) => narrow(event, "context.measured").filled < ROOMY,
    shouldSummarize: ({ event }) => {
      const { goesOn, wantsHandoff, othersCompact, hasOlderPart } = narrow(event, "compaction.boundary");
      // Two compactions at once would be paid for twice.
      return goesOn && !wantsHandoff && !othersCompact && hasOlderPart;
    },
    shouldHandOff: ({ event }) => {
      const { goesOn, wantsHandoff, userWaiting } = narrow(event, "compaction.boundary");
      // Pi's queue does not move to a new session.
      return goesOn && wantsHandoff && !userWaiting;
    },
    ended: ({ event }, how: CompactionEnd) => "how" in event && event.how === how,
  },
  actions: { ...declareEffects<CompactionEffects>("awaitBoundary", "summarize"), ...jobActions("compaction") },
}).createMachine({
  id: "compaction",
  context: { job: null },
  initial: "watching",
  states: {
    watching: {
      description: "There is room in the context.",
      on: {
        "context.measured": { guard: "full", target: "due" },
        "compaction.started": "external",
      },
    },
    due: {
      description: "The threshold is crossed. Compaction waits for the tools under way.",
      ...job("awaitBoundary"),
      on: {
        "compaction.boundary": [
          { guard: "shouldSummarize", target: "summarizing" },
          {
            guard: "shouldHandOff",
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
      ...job("summarize"),
      on: {
        "summary.ended": [{ guard: ended("compacted"), target: "spent", actions: compacted }, { target: "spent" }],
        restored: "spent",
        fault: "spent",
      },
    },
    spent: {
      description: "This crossing has had its one try. Only a measurement with room re-arms it.",
      on: {
        "context.measured": { guard: "roomy", target: "watching" },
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
