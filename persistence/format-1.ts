import { type Static, Type } from "typebox";
import { Check as fits } from "typebox/value";
import { Nullable } from "../machines/context.ts";
import { type Check, type CheckRun, newCheck, type Verdict } from "../machines/goal/checks.ts";
import { newLoop } from "../machines/loop/context.ts";
import { clip } from "../machines/rules/format.ts";
import type { StopCause } from "../machines/stops.ts";
import type { JsonObject } from "./files.ts";
import type { StateRecord } from "./record.ts";

// In format 1 a goal had one check, no first run of it, and no review. A burst had counters of its own in place of
// the loop's, and a chart named the tool call that it awaited, not a job.

const ChangedFields = Type.Object({
  check: Nullable(Type.Object({ command: Type.String(), source: Type.Enum(["option", "objective", "plan"]) })),
  checkDigest: Nullable(Type.String()),
  /** A Git snapshot, or outside Git a time and a count of test files. */
  baseline: Nullable(Type.String()),
  verdict: Nullable(
    Type.Object({
      passed: Type.Boolean(),
      summary: Type.String(),
      excerpt: Type.String(),
      changes: Nullable(
        Type.Object({
          count: Type.Number(),
          files: Type.Array(Type.Object({ path: Type.String(), added: Type.Number(), deleted: Type.Number() })),
          tests: Type.Array(Type.String()),
        }),
      ),
      checkChanged: Type.Boolean(),
      at: Type.Number(),
    }),
  ),
  stop: Nullable(Type.Object({ cause: Type.String() })),
  ticket: Type.Unknown(),
});

const OldBurst = Type.Object({
  state: Type.String(),
  id: Type.String(),
  nudges: Type.Number(),
  limit: Type.Number(),
  idle: Type.Number(),
  stop: Nullable(Type.Object({ cause: Type.String(), detail: Type.String() })),
});

const BURST_CAUSES: Record<string, StopCause> = {
  complete: "done",
  question: "asked",
  blocked: "stuck",
  user: "turned-off",
  limit: "turn-limit",
  restored: "reopened",
};

type OldGoal = Static<typeof ChangedFields>;
type OldVerdict = NonNullable<OldGoal["verdict"]>;

export function isFormat1({ goal }: StateRecord): boolean {
  return "checkDigest" in goal;
}

/** What format 1's entries are applied to. */
export function asBlankOfFormat1(blank: StateRecord): StateRecord {
  const added = {
    goal: { ...blank.goal, check: null, checkDigest: null, ticket: null },
    burst: { state: "off", id: "", nudges: 0, limit: 0, idle: 0, stop: null },
    plan: { ...blank.plan, lent: [] },
  };
  return { ...blank, ...added };
}

/** A failed verdict's summary names only what failed, which may have been the file proof. */
function latestRun(command: string, { passed, summary, excerpt }: OldVerdict): CheckRun {
  const name = `${clip(command, 200)} `;
  const ending = passed || !summary.startsWith(name) ? "passed" : (summary.slice(name.length).split(", and ")[0] ?? "");
  const outcome = ending === "passed" ? ending : ending.startsWith("timed out") ? "timed-out" : "failed";
  return { outcome, ending, tests: null, failure: excerpt, log: "" };
}

function checksOf({ check, checkDigest, verdict }: OldGoal): Check[] {
  if (!check) return [];
  const now = verdict && latestRun(check.command, verdict);
  return [{ ...newCheck(check.command, check.source), now, ...(checkDigest && { format1Digest: checkDigest }) }];
}

function verdictOf({ passed, summary, changes, checkChanged, at }: OldVerdict): Verdict {
  return {
    passed,
    summary,
    changes: changes && { count: changes.count, files: changes.files },
    weakened: checkChanged ? ["the check's own script was changed"] : [],
    diff: "",
    edited: changes?.tests ?? [],
    sameFiles: false,
    at,
  };
}

function stopOf({ stop, check, verdict }: OldGoal): object | null {
  if (stop?.cause !== "proven") return stop;
  // A changed file was once enough to verify a goal.
  return check ? { ...stop, detail: verdict?.summary ?? "" } : { ...stop, cause: "reported" };
}

/** How its check stood at the start was never saved, so `checksAreTheAsk` stays false and it ends with a review. */
function goalOf(old: unknown): object {
  if (!fits(ChangedFields, old)) throw new Error("the goal's data is malformed");
  const { check: _check, checkDigest: _digest, ticket: _ticket, baseline, verdict, ...kept } = old;
  return {
    ...kept,
    checks: checksOf(old),
    baseline: baseline === null ? null : { snapshot: baseline.includes("@") ? baseline : null },
    verdict: verdict && verdictOf(verdict),
    stop: stopOf(old),
  };
}

function burstOf(old: unknown): object {
  if (!fits(OldBurst, old)) throw new Error("the burst's data is malformed");
  const { state, id, nudges, limit, idle, stop } = old;
  const loop = newLoop(limit);
  return {
    ...loop,
    state: state === "on.working" ? "on.turn" : state,
    id,
    nudges,
    used: { ...loop.used, turns: nudges },
    streaks: { ...loop.streaks, idle },
    stop: stop && { cause: BURST_CAUSES[stop.cause] ?? stop.cause, detail: stop.detail, at: 0 },
  };
}

/** Throws if it is malformed. */
export function fromFormat1(record: StateRecord): StateRecord {
  const { ticket: _proposal, lent, ...plan } = record.plan as JsonObject;
  const { ticket: _call, ...semantic } = record.semantic as JsonObject;
  const changed = {
    goal: goalOf(record.goal),
    burst: burstOf(record.burst),
    plan: { ...plan, switchedTools: lent },
    semantic,
  };
  return Object.assign({ ...record }, changed);
}
