import { type Check, type Examination, summaryOf } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { weakeningsOf } from "../../machines/goal/judgement.ts";
import { firstFew } from "../../machines/rules/format.ts";
import { isSourceFile } from "../../machines/rules/test-files.ts";
import type { App } from "../api.ts";
import { diffOf, isCosmetic, isUneditedSinceChecks, listChanges, snapshotFor, workSinceStart } from "./changes.ts";
import { proveFile } from "./file-proof.ts";
import { runCheck, withFirstRun } from "./run-check.ts";
import { findTampering } from "./tampering.ts";

// Gathers the facts by which the chart judges a goal. Checks run one after another, since two at once could fail each other.

const NAMED_FINDINGS = 20;
const DIFF_CHARACTERS = 12_000;

/** The snapshot comes last, so that what the checks write is not taken for the work. */
export async function runNewChecks(
  app: App,
  goal: Goal,
  cwd: string,
  signal: AbortSignal,
): Promise<{ checks: Check[]; snapshot: string | null }> {
  const checks: Check[] = [];
  for (const check of goal.checks) if (!check.before) checks.push(await withFirstRun(app, check, cwd, signal));
  return { checks, snapshot: await snapshotFor(goal, cwd, signal) };
}

/** Null if `signal` cancelled it. With `reuse`, a check does not run again on files that it has seen. */
export async function examine(
  app: App,
  goal: Goal,
  cwd: string,
  signal: AbortSignal,
  reuse = false,
): Promise<Examination | null> {
  const before = await snapshotFor(goal, cwd, signal);
  const sameFiles = await isUneditedSinceChecks(goal, before, cwd, signal);
  const comparison = await workSinceStart(goal, before, cwd, signal);
  const { weakened, edited } = await findTampering(goal, comparison, cwd);
  const deleted = (comparison?.files ?? []).filter(({ path, kind }) => kind === "deleted" && isSourceFile(path));
  const cosmetic = comparison !== null && (await isCosmetic(comparison));
  const suspects = [...weakened.map(({ path }) => path), ...edited];
  // With no suspect, it is a lower count of tests that this diff may have to explain.
  const shown = suspects.length > 0 ? suspects : (comparison?.files.map(({ path }) => path) ?? []);
  const file = goal.file ? [await proveFile(goal.file, cwd)] : [];

  const runs: Examination["runs"] = [];
  for (const { command, now } of goal.checks)
    runs.push({ command, run: reuse && sameFiles && now ? now : await runCheck(app, command, cwd, signal) });
  const snapshot = runs.length > 0 ? await snapshotFor(goal, cwd, signal) : before;
  if (signal.aborted) return null;

  const proofs = [
    ...runs.map(({ command, run }) => ({ passed: run.outcome === "passed", summary: summaryOf(command, run) })),
    ...file,
  ];
  const failed = proofs.filter(({ passed }) => !passed);
  const verdict = {
    passed: failed.length === 0,
    summary: (failed.length > 0 ? failed : proofs).map(({ summary }) => summary).join(", and "),
    changes: comparison && listChanges(comparison),
    weakened: firstFew(
      weakened.map(({ what }) => what),
      NAMED_FINDINGS,
    ),
    diff: "",
    edited: firstFew(edited, NAMED_FINDINGS),
    deleted: firstFew(
      deleted.map(({ path }) => path),
      NAMED_FINDINGS,
    ),
    cosmetic,
    sameFiles,
    at: Date.now(),
  };
  const checks = goal.checks.map((check, index) => ({ ...check, now: runs[index]?.run ?? null }));
  if (comparison && weakeningsOf({ verdict, checks }).length > 0)
    verdict.diff = await diffOf(app, comparison, shown, cwd, DIFF_CHARACTERS);
  return signal.aborted ? null : { verdict, runs, snapshot };
}
