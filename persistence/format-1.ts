import { type Static, Type } from "typebox";
import { Check as fits } from "typebox/value";
import { Nullable } from "../machines/context.ts";
import { type Check, type CheckRun, newCheck, type Verdict } from "../machines/goal/checks.ts";
import { clip } from "../machines/rules/format.ts";
import type { StateRecord } from "./record.ts";

// Format 1 differs from format 2 in the goal alone: it had one check, no first run of it, and no review.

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
});
type OldGoal = Static<typeof ChangedFields>;
type OldVerdict = NonNullable<OldGoal["verdict"]>;

export function isFormat1({ goal }: StateRecord): boolean {
  return "checkDigest" in goal;
}

/** What format 1's entries are applied to. */
export function asBlankOfFormat1(blank: StateRecord): StateRecord {
  const goal = { ...blank.goal, check: null, checkDigest: null };
  return { ...blank, goal };
}

/** A failed verdict's summary names only what failed, which may have been the file proof. */
function latestRun(command: string, { passed, summary, excerpt }: OldVerdict): CheckRun {
  const name = `${clip(command, 200)} `;
  const ending = passed || !summary.startsWith(name) ? "passed" : (summary.slice(name.length).split(", and ")[0] ?? "");
  const outcome = ending === "passed" ? ending : ending.startsWith("timed out") ? "timed-out" : "failed";
  return { outcome, ending, tests: null, failure: excerpt, log: "" };
}

function checksOf({ check, verdict }: OldGoal): Check[] {
  if (!check) return [];
  return [{ ...newCheck(check.command, check.source), now: verdict && latestRun(check.command, verdict) }];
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

/**
 * Throws if the goal is malformed. How its check stood at the start was never saved, so `checksAreTheAsk` stays
 * false and an unfinished goal ends with a review.
 */
export function fromFormat1(record: StateRecord): StateRecord {
  const old: unknown = record.goal;
  if (!fits(ChangedFields, old)) throw new Error("the goal's data is malformed");
  const { check, checkDigest: _digest, baseline, verdict, stop, ...kept } = old;
  const goal = {
    ...kept,
    state: record.goal.state,
    checks: checksOf(old),
    baseline: baseline === null ? null : { snapshot: baseline.includes("@") ? baseline : null },
    verdict: verdict && verdictOf(verdict),
    // A changed file was once enough to verify a goal.
    stop: stop?.cause === "proven" && !check ? { ...stop, cause: "reported" } : stop,
  };
  return { ...record, goal };
}
