import { withoutCapturedOutput } from "./captured.ts";
import { errorLines } from "./error-lines.ts";
import { listFailures } from "./failure-list.ts";
import { sum, type TestCount } from "./runner.ts";
import { countsIn, failuresIn } from "./runners/index.ts";
import { streamsOf } from "./streams.ts";

export { cannotRun } from "./cannot-run.ts";
export type { TestCount };

/** The tests of every run in the output, or null if no known runner counted anything. */
export function countTests(output: string): TestCount | null {
  const counts = countsIn(streamsOf(output).map(withoutCapturedOutput));
  return counts.length > 0 ? sum(counts) : null;
}

/** What failed, the most telling lines first, in at most 3,000 characters. */
export function failureOf(output: string): string {
  const streams = streamsOf(output);
  const failures = failuresIn(streams);
  return failures.length > 0 ? listFailures(failures) : errorLines(streams.flat());
}
