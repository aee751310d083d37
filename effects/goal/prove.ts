import { stripVTControlCharacters } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Goal, Verdict } from "../../machines/goal/context.ts";
import { excerptOf } from "../../machines/rules/excerpt.ts";
import { clip, formatDuration } from "../../machines/rules/format.ts";
import type { App } from "../../persistence/app.ts";
import { changesOf } from "./changes.ts";
import { digestOfCheck, digestOfFile, resolvePath } from "./digests.ts";
import { runInPiShell } from "./shell.ts";

interface Proof {
  passed: boolean;
  summary: string;
  output: string;
}

async function proveFile({ path, digest }: NonNullable<Goal["file"]>, cwd: string): Promise<Proof> {
  const now = await digestOfFile(resolvePath(cwd, path));
  if (now === null) return { passed: false, summary: `${path} does not exist as a regular file`, output: "" };
  if (now === digest) return { passed: false, summary: `${path} has not changed`, output: "" };
  return { passed: true, summary: `${path} was ${digest === null ? "created" : "changed"}`, output: "" };
}

export async function proveCheck(
  { pi, settings }: App,
  command: string,
  cwd: string,
  signal: AbortSignal,
): Promise<Proof> {
  const timeoutMs = settings.current.goal.checkTimeoutSeconds * 1000;
  const { exitCode, timedOut, output, truncated } = await runInPiShell(pi, command, { cwd, timeoutMs, signal });
  const ending = timedOut
    ? `timed out after ${formatDuration(timeoutMs)}`
    : exitCode === 0
      ? "passed"
      : `exited ${exitCode}`;
  return {
    passed: exitCode === 0,
    summary: `${clip(command, 200)} ${ending}`,
    output: `${truncated ? "…" : ""}${stripVTControlCharacters(output).trim()}`,
  };
}

/** Runs every proof that the goal has bound. Null if `signal` cancelled it. */
export async function prove(
  app: App,
  goal: Goal,
  ctx: ExtensionContext,
  signal: AbortSignal,
): Promise<{ verdict: Verdict; output: string } | null> {
  const { cwd } = ctx;
  // Before the check runs, so that what it writes is not taken for the work.
  const changes = await changesOf(goal, ctx);
  const proofs = goal.file ? [await proveFile(goal.file, cwd)] : [];
  if (goal.check) proofs.unshift(await proveCheck(app, goal.check.command, cwd, signal));
  const checkChanged = goal.check !== null && (await digestOfCheck(cwd, goal.check.command)) !== goal.checkDigest;
  if (signal.aborted) return null;

  const failed = proofs.filter(({ passed }) => !passed);
  const passed = failed.length === 0;
  const output = failed.map((proof) => proof.output).join("");
  const summary = (passed ? proofs : failed).map((proof) => proof.summary).join(", and ");
  return {
    output,
    verdict: {
      passed,
      summary,
      excerpt: excerptOf(output),
      changes: passed ? changes : null,
      checkChanged,
      at: Date.now(),
    },
  };
}
