import type { Failure } from "../failure.ts";
import { passedAndFailed, type Runner } from "../runner.ts";
import { sectionsOf, until } from "../sections.ts";

const RESULT = /^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed; /;
const NEXTEST_SUMMARY = /^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: /;
const PANIC = /^\s*thread '(.*)'(?: \(\d+\))? panicked at (?:(\S+:\d+):\d+:$)?(.*)/;
const END_OF_PANIC = /^\s*(?:stack backtrace:|note: run with|failures:$|test \S+ \.\.\. |FAILED$)/;

export const cargo: Runner = {
  counts(lines) {
    // nextest shows cargo's own result only for tests that fail.
    const nextest = lines.filter((line) => NEXTEST_SUMMARY.test(line));
    return (nextest.length > 0 ? nextest : lines.filter((line) => RESULT.test(line))).map(passedAndFailed);
  },
  failures(lines) {
    const names = sectionsOf(lines, /^failures:$/, /^(?! {4}\S)/).flatMap(({ body }) =>
      body.map((name) => name.trim()),
    );
    if (names.length === 0) return [];
    const replays = sectionsOf(lines, /^---- (.+) stdout ----$/, /^(?:failures|successes):$/);
    const printed = new Map(replays.map(({ heading, body }) => [heading[1], body]));
    // With `--nocapture` nothing is replayed, but a test's thread bears its name.
    const panics = new Map(panicsIn(lines).map((panic) => [panic.name, panic]));
    return [...new Set(names)].map((name) => {
      const message = printed.get(name) ?? [];
      return panics.get(name) ?? { message: until(message, END_OF_PANIC), ...panicsIn(message)[0], name };
    });
  },
};

function panicsIn(lines: string[]): Failure[] {
  return sectionsOf(lines, PANIC, /^---- /).map(({ heading: [, name = "", place, inline = ""], body }) => ({
    name,
    message: [inline, ...until(body, END_OF_PANIC)],
    place,
  }));
}
