import { countOf, numberIn, type Runner, sum, type TestCount, withoutFailures } from "../runner.ts";
import { type NodeFailure, specFailures, tapFailures } from "./node-reporters.ts";

/** These only repeat that something else failed. */
const ECHO = /^\s*'?(?:\d+ subtests? failed|test did not finish before its parent)/;

export const nodeTest: Runner = {
  counts(lines) {
    const summaries = lines.flatMap((_, index) => summaryAt(lines, index) ?? []);
    if (summaries.length === 0) return [];
    const failedFiles = allFailures(lines).filter(({ isFile }) => isFile);
    return [withoutFailures(sum(summaries), failedFiles.length)];
  },
  failures(lines) {
    const failures = allFailures(lines);
    const causes = failures.filter(({ message }) => !ECHO.test(message[0] ?? ""));
    return causes.length > 0 ? causes : failures;
  },
};

function summaryAt(lines: string[], index: number): TestCount | undefined {
  if (!/^[#ℹ] tests \d+$/.test(lines[index] ?? "")) return undefined;
  const block = lines.slice(index, index + 5).join("\n");
  if (!/^[#ℹ] cancelled \d+$/m.test(block)) return undefined;
  // A test that timed out is cancelled, and so is one whose hook failed.
  return countOf(numberIn(block, / pass (\d+)/), numberIn(block, / fail (\d+)/) + numberIn(block, / cancelled (\d+)/));
}

function allFailures(lines: string[]): NodeFailure[] {
  return [...tapFailures(lines), ...specFailures(lines)];
}
