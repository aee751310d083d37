import { type Failure, thrownError } from "../failure.ts";
import { NO_TESTS, passedAndFailed, type Runner } from "../runner.ts";
import { sectionsOf } from "../sections.ts";

const FAILURE = /^ FAIL {2}(.+?)(?: \[ \S+ \])?$|^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯+$/;

export const vitest: Runner = {
  counts: (lines) =>
    lines.flatMap((line, index) => {
      if (line.startsWith("No test files found, exiting")) return NO_TESTS;
      const isSummary = /^ +Tests {2}\S/.test(line) && /^ +Test Files {2}/.test(lines[index - 1] ?? "");
      return isSummary ? passedAndFailed(line) : [];
    }),
  failures(lines) {
    // Jest's line for a failing file can look the same, but stands under no such rule.
    const firstRule = lines.findIndex((line) => line.startsWith("⎯"));
    if (firstRule < 0) return [];
    const failures: Failure[] = [];
    let next: Failure | undefined;
    // Tests that fail alike are listed together, above one error.
    for (const { heading, body } of sectionsOf(lines.slice(firstRule), FAILURE, /^⎯|^ +Test Files /).reverse()) {
      const name = heading[1] ?? heading[2] ?? "";
      next = body.length === 0 && next ? { ...next, name } : thrownError(name, withShortLegend(body));
      failures.push(next);
    }
    return failures.reverse();
  },
};

/** Puts the legend of a diff on one line, so that the values come sooner. */
function withShortLegend(body: string[]): string[] {
  return body.flatMap((line, index) => {
    if (line === "- Expected" && body[index + 1] === "+ Received") return "- Expected, + Received";
    return line === "+ Received" && body[index - 1] === "- Expected" ? [] : line;
  });
}
