import { type Failure, thrownError } from "../failure.ts";
import { countOf, NO_TESTS, numberIn, type Runner } from "../runner.ts";
import { sectionsOf } from "../sections.ts";

/** Mocha counts these as failing tests, on top of the tests themselves. */
const NOT_A_TEST = /"(?:before|after) (?:all|each)" hook|Uncaught error outside test suite/;
const SECOND_RESULT = /done\(\) called multiple times/;

export const mocha: Runner = {
  counts: (lines) => [
    ...lines.filter((line) => line.startsWith("Error: No test files found")).map(() => NO_TESTS),
    ...runsIn(lines).map(({ passing, failing, failures }) => {
      const extra = failures.filter(({ name, message }) => NOT_A_TEST.test(name) || SECOND_RESULT.test(message.join()));
      return countOf(passing, failing - extra.length);
    }),
  ],
  failures: (lines) => runsIn(lines).flatMap(({ failures }) => failures),
};

function runsIn(lines: string[]): { passing: number; failing: number; failures: Failure[] }[] {
  return sectionsOf(lines, /^ {2}(\d+) passing \(\d+\w+\)$/, /^> \S+@|^npm /).map(({ heading, body }) => {
    const failing = numberIn(body.slice(0, 2).join("\n"), /^ {2}(\d+) failing$/m);
    const entries = sectionsOf(body, /^ {2}\d+\) (.*)$/, /^npm /).slice(0, failing);
    const failures = entries.map((entry) => failureIn([entry.heading[1] ?? "", ...entry.body]));
    return { passing: Number(heading[1]), failing, failures };
  });
}

/** The title takes a line for each suite, and ends in a colon. */
function failureIn(lines: string[]): Failure {
  const titleLines =
    Math.max(
      0,
      lines.findIndex((line) => line.endsWith(":")),
    ) + 1;
  const title = lines.slice(0, titleLines).map((line) => line.trim());
  return thrownError(title.join(" > ").replace(/:$/, ""), lines.slice(titleLines));
}
