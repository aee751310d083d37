import type { Failure } from "../failure.ts";
import { isFrame, placeIn } from "../frames.ts";
import { countOf, numberIn, type Runner } from "../runner.ts";
import { sectionsOf, until } from "../sections.ts";

const RAN = /^Ran (\d+) tests? in [\d.]+s$/;
const VERDICT = /^(?:OK|FAILED|NO TESTS RAN)(?: \(|$)/;
const LIGHT_RULE = /^-{70}$/;
/** A module that does not import is counted as one test. */
const FAILED_IMPORT = /\(unittest\.loader\._FailedTest/;
/** These fail without being counted. */
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module) /;

export const unittest: Runner = {
  counts(lines) {
    let start = 0;
    return lines.flatMap((line, index) => {
      const verdict = lines[index + 2] ?? "";
      if (!RAN.test(line) || !VERDICT.test(verdict)) return [];
      const names = failuresIn(lines.slice(start, index)).map(({ name }) => name);
      start = index;
      const notRun = numberIn(verdict, /skipped=(\d+)/) + numberIn(verdict, /expected failures=(\d+)/);
      const imports = names.filter((name) => FAILED_IMPORT.test(name)).length;
      // Each failing subtest is listed, as its test's name and then its parameters.
      const tests = names.filter((name) => !FAILED_IMPORT.test(name) && !FIXTURE.test(name));
      const failed = new Set(tests.map((name) => name.split(")")[0])).size;
      return countOf(numberIn(line, RAN) - notRun - imports - failed, failed);
    });
  },
  failures: failuresIn,
};

function failuresIn(lines: string[]): Failure[] {
  return sectionsOf(lines, /^={70}$/, RAN).flatMap(({ body }) => {
    const name = body[0]?.match(/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)$/)?.[1];
    if (!name) return [];
    const traceback = body.slice(body.findIndex((line) => LIGHT_RULE.test(line)) + 1);
    return tracebackFailure(name, until(traceback, LIGHT_RULE));
  });
}

/** A failure as Python prints it: the stack, innermost frame last, and then the message. */
export function tracebackFailure(name: string, lines: string[]): Failure {
  const afterStack = lines.slice(lines.findLastIndex(isFrame) + 1);
  const start = afterStack.findIndex((line) => /^\S/.test(line));
  return { name, message: afterStack.slice(Math.max(0, start)), place: placeIn(lines.filter(isFrame).reverse()) };
}
