import { narrow, updater } from "../context.ts";
import type { Heard } from "../events.ts";
import { jobActions, type OfJob } from "../job.ts";
import { clip } from "../rules/format.ts";
import type { StopCause } from "../stops.ts";
import type { Loop } from "./context.ts";
import { msLeft, reachedLimit } from "./limits.ts";

// The loop's vocabulary: what its guards ask, and what its actions record. Each workflow adds it to its own.

export type LoopEvent = { type: "timer.fired" } & OfJob;

export interface LoopEffects {
  setTimer: OfJob & { until: number };
}

const MAX_DETAIL = 2000;

type Event = Heard<LoopEvent>;
/** A workflow's chart also has events of its own, which the loop does not know. */
type Args = { context: Loop; event: { type: string; at: number } };

const update = updater<Loop, Event>();

/** What a stop quotes from the event that caused it. */
function detailOf(event: Event): string {
  if ("failure" in event) return event.failure.message;
  if ("detail" in event) return event.detail;
  if ("message" in event) return event.message;
  if ("target" in event) return event.target;
  return event.type === "turn.ended" ? event.text : "";
}

export function recordStop(loop: Loop, cause: StopCause, detail: string, at: number): void {
  loop.stop = { cause, detail, at };
}

export function countIdleness({ streaks }: Loop, worked: boolean): void {
  streaks.idle = worked ? 0 : streaks.idle + 1;
}

function addWorkingTime(loop: Loop, at: number): void {
  loop.used.ms += Math.max(0, at - loop.since);
  loop.since = at;
}

/** `idleTurns` in a row without tool work stop the workflow. */
export function loopGuards(idleTurns: number) {
  return {
    atLimit: ({ context }: Args) => reachedLimit(context) !== null,
    atLimitByNow: ({ context, event }: Args) => reachedLimit(context) !== null || msLeft(context, event.at) <= 0,
    makesNoProgress: ({ context }: Args) => context.streaks.idle >= idleTurns,
    grantedVia: ({ event }: Args, via: "run" | "result") => narrow(event as Event, "turn.granted").via === via,
    mayRetry: ({ context, event }: Args) =>
      context.streaks.retries < narrow(event as Event, "turn.failed").failure.delaysMs.length,
  };
}

export function loopActions(chart: string) {
  return {
    ...jobActions(chart),
    cue: update((loop, _event, cue: Loop["cue"]) => Object.assign(loop, { cue })),
    clearStop: update((loop) => Object.assign(loop, { stop: null })),
    stop: update((loop, event, cause: StopCause) =>
      recordStop(loop, cause, clip(detailOf(event).trim(), MAX_DETAIL), event.at),
    ),
    stopAtLimit: update((loop, { at }) => recordStop(loop, reachedLimit(loop) ?? "time-limit", "", at)),

    startClock: update((loop, { at }) => Object.assign(loop, { since: at })),
    // The time that Pi was not running is not working time.
    readClock: update((loop, event) => event.type === "restored" || addWorkingTime(loop, event.at)),
    spend: update((loop, event) => {
      const { tokens, cost, answered } = narrow(event, "usage.spent");
      loop.used.tokens += tokens;
      loop.used.cost = Number((loop.used.cost + cost).toFixed(8));
      if (answered) loop.streaks.retries = 0;
    }),

    waitForProvider: update((loop, event) => {
      const { kind, message, delaysMs } = narrow(event, "turn.failed").failure;
      const until = event.at + Math.ceil(delaysMs[loop.streaks.retries++] ?? 0);
      const what =
        kind === "usage-limit" ? "Usage limit" : `Provider error, retry ${loop.streaks.retries}/${delaysMs.length}`;
      loop.wait = { until, why: `${what}: ${clip(message, 300)}` };
    }),
    waitForDialog: update((loop, event) => {
      loop.wait = { until: null, why: clip(narrow(event, "dialog.opened").question, 300) };
    }),
    endWait: update((loop) => Object.assign(loop, { wait: null })),
  };
}
