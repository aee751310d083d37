import type { Failure } from "../failure.ts";
import { isFrame, placeIn } from "../frames.ts";
import { countOf, NO_TESTS, type Runner, type TestCount } from "../runner.ts";
import { countMatching, sectionsOf } from "../sections.ts";

const PACKAGE = /^(?:ok {2}|FAIL|\? {3})\t\S+[\t ]|^\t\S+\t+coverage: /;
/** A package that does not build may turn out to have no tests. */
const NOTHING_RAN = /^[?\t]|\[(?:no tests to run|build failed|setup failed)\]/;
const TEST = /^ *(?:=== (?:RUN|CONT|NAME|PAUSE) +|--- (PASS|FAIL|SKIP): )(\S+)/;
const END_OF_TESTS = /^(?:PASS|FAIL|ok {2}|exit status \d+)(?:\t|$)/;
const PANIC = /^(?:panic|fatal error): /;

export const go: Runner = {
  counts(lines) {
    const packages = lines.filter((line) => PACKAGE.test(line));
    if (packages.length === 0) return [];
    const isVerbose = lines.some((line) => line.startsWith("=== RUN "));
    if (!isVerbose) return packages.map(packageCount);
    return [countOf(countMatching(lines, /^ *--- PASS: \S+ \(/), countMatching(lines, /^ *--- FAIL: \S+ \(/))];
  },
  failures(lines) {
    let start = 0;
    const failures = lines.flatMap((line, index) => {
      if (!PACKAGE.test(line)) return [];
      const output = lines.slice(start, index);
      start = index + 1;
      return line.startsWith("FAIL") ? packageFailures(output) : [];
    });
    const hasBuildFailure = lines.some((line) => /^FAIL\t\S+ \[build failed\]/.test(line));
    return hasBuildFailure ? [...buildFailures(lines), ...failures] : failures;
  },
};

function packageCount(line: string): TestCount {
  return NOTHING_RAN.test(line) ? NO_TESTS : { ran: 1, failed: line.startsWith("FAIL") ? 1 : 0, unit: "package" };
}

function buildFailures(lines: string[]): Failure[] {
  return sectionsOf(lines, /^# (\S+)(?: \[\S+\])?$/, /^(?!\S+\.go:\d|\t|vet: )/)
    .filter(({ body }) => body.length > 0)
    .map(({ heading, body }) => ({ name: `${heading[1]} does not build`, message: body }));
}

function packageFailures(lines: string[]): Failure[] {
  // A test's messages follow its result, but with `-v` they follow its start.
  const logs = new Map<string, string[]>();
  const failed = new Set<string>();
  for (const { heading, body } of sectionsOf(lines, TEST, END_OF_TESTS)) {
    const [, result, name = ""] = heading;
    const log = logs.get(name) ?? [];
    for (const line of body) log.push(line);
    logs.set(name, log);
    if (result === "FAIL") failed.add(name);
  }
  const parents = new Set([...failed].map((name) => name.slice(0, Math.max(0, name.lastIndexOf("/")))));
  const failures = [...failed]
    .map((name) => failureIn(name, logs.get(name) ?? []))
    .filter(({ name, message }) => message.length > 0 || !parents.has(name));
  // A timeout, or a panic outside a test, fails no test by name.
  const panic = lines.findIndex((line) => PANIC.test(line));
  return failures.length === 0 && panic >= 0 ? [failureIn("panic", lines.slice(panic))] : failures;
}

function failureIn(name: string, log: string[]): Failure {
  const stack = log.findIndex((line) => /^goroutine \d+ /.test(line));
  if (stack < 0) return { name, message: log };
  return { name, message: log.slice(0, stack), place: placeIn(log.slice(stack).filter(isFrame)) };
}
