import type { Failure } from "../failure.ts";
import { placeIn } from "../frames.ts";
import { countOf, passedAndFailed, type Runner, sum, type TestCount, withoutFailures } from "../runner.ts";
import { countMatching, type Section, sectionsOf, until } from "../sections.ts";
import { tracebackFailure } from "./unittest.ts";

export const PYTEST_SUMMARY =
  /^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?)(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const PROGRESS = /^([.FEsxXRu,-]+) +\[ *\d+%\]$/;
const HEADING = /^_+ (?!_ )(.+) _+$/;
const SETUP_ERROR = /^_+ ERROR at setup of /;
/** A failed subtest counts as one more failure. Options can hide its heading or its line in the short summary. */
const FAILED_SUBTEST = [/^_+ [^\s[]+(?:\[.*\])? [[(].*[\])] _+$/, /^SUBFAIL/];
const FRAME = /^\S+:\d+:(?: in \S+| \w+)?$/;

export const pytest: Runner = {
  counts(lines) {
    const summaries = lines.filter((line) => PYTEST_SUMMARY.test(line)).map(passedAndFailed);
    const counts = summaries.length > 0 ? summaries : progressIn(lines);
    if (counts.length === 0) return [];
    const subtests = summaries.length > 0 ? Math.max(...FAILED_SUBTEST.map((sign) => countMatching(lines, sign))) : 0;
    // Of the errors, only those at setup stand for a test. One at teardown is a second result, and the rest are files.
    const setupErrors = new Set(lines.filter((line) => SETUP_ERROR.test(line))).size;
    return [withoutFailures(sum(counts), subtests), countOf(0, setupErrors)];
  },
  failures(lines) {
    const reports = (title: RegExp): Section[] =>
      sectionsOf(lines, title, /^=+ (?:FAILURES|PASSES|short test summary|warnings summary)/).flatMap(({ body }) =>
        sectionsOf(body, HEADING, /^-+ Captured |^=+ .* =+$/),
      );
    const failures = [...reports(/^=+ FAILURES =+$/), ...reports(/^=+ ERRORS =+$/)].map(failureIn);
    const brief = shortSummaryIn(lines);
    return failures.length >= brief.length ? failures : brief;
  },
};

/** `-qq` prints no summary, only a character for each test. */
function progressIn(lines: string[]): TestCount[] {
  return lines.flatMap((line) => {
    const marks = line.match(PROGRESS)?.[1];
    return marks ? countOf(marks.split(".").length - 1, marks.split("F").length - 1) : [];
  });
}

function failureIn({ heading: [, name = ""], body }: Section): Failure {
  const message = body.filter((line) => /^E(?: |$)/.test(line)).map((line) => line.slice(1));
  if (message.length === 0) return tracebackFailure(name, body);
  return { name, message, place: placeIn(body.filter((line) => FRAME.test(line)).reverse()) };
}

/** All that is left with `--tb=no` or `--tb=line`. */
function shortSummaryIn(lines: string[]): Failure[] {
  return sectionsOf(lines, /^=+ short test summary info =+$/, /^[=!]/)
    .flatMap(({ body }) =>
      sectionsOf(until(body, PYTEST_SUMMARY), /^(?:FAILED|ERROR|SUBFAILED\S*) (.+?)(?: - (.*))?$/, /^\S/),
    )
    .map(({ heading: [, name = "", message = ""], body }) => ({ name, message: [message, ...body] }));
}
