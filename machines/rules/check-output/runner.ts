import type { Failure } from "./failure.ts";

export interface TestCount {
  /** Passed and failed. A skipped, todo, ignored, expected-to-fail or filtered-out test did not run. */
  ran: number;
  failed: number;
  /** Set when all that was counted is packages: without `-v`, go names no passing test. */
  unit?: "package";
}

/** How to read one test runner. Each is given all output, and finds nothing in another runner's. */
export interface Runner {
  /**
   * A failing run's count is compared with a later passing run's, so it leaves out whatever a fix makes disappear:
   * a file that does not load, a failed hook, a second failure of the same test.
   */
  counts(lines: string[]): TestCount[];
  failures(lines: string[]): Failure[];
}

export const NO_TESTS: TestCount = { ran: 0, failed: 0 };

export function countOf(passed: number, failed: number): TestCount {
  const tests = Math.max(0, failed);
  return { ran: Math.max(0, passed) + tests, failed: tests };
}

/** The number that `pattern` captures, or 0. */
export function numberIn(line: string | undefined, pattern: RegExp): number {
  return Number(line?.match(pattern)?.[1] ?? 0);
}

/** Reads a summary such as `2 failed, 1 skipped, 4 passed`. */
export function passedAndFailed(summary: string): TestCount {
  return countOf(numberIn(summary, /\b(\d+) passed/), numberIn(summary, /\b(\d+) failed/));
}

/** `count` without failures that the runner counted as tests, though they are none. */
export function withoutFailures(count: TestCount, notTests: number): TestCount {
  return countOf(count.ran - count.failed, count.failed - notTests);
}

export function sum(counts: TestCount[]): TestCount {
  const add = (field: "ran" | "failed"): number => counts.reduce((total, count) => total + count[field], 0);
  const total: TestCount = { ran: add("ran"), failed: add("failed") };
  if (total.ran > 0 && counts.every((count) => count.ran === 0 || count.unit)) total.unit = "package";
  return total;
}
