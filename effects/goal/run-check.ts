import { stripVTControlCharacters } from "node:util";
import type { Check, CheckRun } from "../../machines/goal/checks.ts";
import { cannotRun, countTests, failureOf } from "../../machines/rules/check-output/index.ts";
import { formatDuration } from "../../machines/rules/format.ts";
import { strictScript } from "../../machines/rules/strict-script.ts";
import { saveCheckLog } from "../../persistence/check-logs.ts";
import type { App } from "../api.ts";
import { screenText } from "../guard/judge.ts";
import { format1DigestOf } from "./format-1-digest.ts";
import { scriptsOf } from "./scripts.ts";
import { runInPiShell } from "./shell.ts";

export async function runCheck(
  { pi, settings }: App,
  command: string,
  cwd: string,
  signal: AbortSignal,
): Promise<CheckRun> {
  const { goal, guard } = settings.current;
  const timeoutMs = goal.checkTimeoutSeconds * 1000;
  // Without CI, many runners watch for changes and never end.
  const result = await runInPiShell(pi, strictScript(command), { cwd, timeoutMs, signal, env: { CI: "1" } });
  const { exitCode, timedOut, cancelled } = result;
  const printed = stripVTControlCharacters(result.output);
  const tests = countTests(printed);
  if (exitCode === 0) return { outcome: "passed", ending: "passed", tests, failure: "", log: "" };

  const output = guard.enabled ? screenText("bash", { command }, printed, cwd, guard) : printed;
  const failure = failureOf(output);
  const found = { tests, failure, log: failure && !cancelled ? await saveCheckLog(cwd, output) : "" };
  if (timedOut) return { outcome: "timed-out", ending: `timed out after ${formatDuration(timeoutMs)}`, ...found };
  return { outcome: cannotRun(exitCode, output) ? "cannot-run" : "failed", ending: `exited ${exitCode}`, ...found };
}

/** The check with what later runs are compared against. */
export async function withFirstRun(app: App, check: Check, cwd: string, signal: AbortSignal): Promise<Check> {
  const run = await runCheck(app, check.command, cwd, signal);
  const { format1Digest, ...rest } = check;
  const wasAltered = format1Digest && format1Digest !== (await format1DigestOf(cwd, check.command));
  return { ...(wasAltered ? check : rest), before: run, now: run, scripts: await scriptsOf(check.command, cwd) };
}
