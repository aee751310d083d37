import { thrownError } from "../failure.ts";
import { NO_TESTS, passedAndFailed, type Runner } from "../runner.ts";
import { sectionsOf } from "../sections.ts";

const NOT_A_TEST = /^(?:Console$|Cannot log after tests are done)/;

export const jest: Runner = {
  counts: (lines) =>
    lines.flatMap((line, index) => {
      if (/^No tests found(?:$|, exiting| related)/.test(line)) return NO_TESTS;
      const isSummary = /^Tests: +\d/.test(line) && lines[index - 1]?.startsWith("Test Suites: ");
      return isSummary ? passedAndFailed(line) : [];
    }),
  failures: (lines) =>
    sectionsOf(lines, /^ ?FAIL +(\S.*?)(?: \([\d.]+ m?s\))?$/, /^ ?PASS |^Test Suites: /).flatMap((file) =>
      sectionsOf(file.body, /^ {2}● (.+)$/, /^\S/).flatMap(({ heading: [, title = ""], body }) => {
        if (NOT_A_TEST.test(title.trim())) return [];
        return thrownError(title === "Test suite failed to run" ? (file.heading[1] ?? title) : title, body);
      }),
    ),
};
