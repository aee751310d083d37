import { PYTEST_SUMMARY } from "./runners/pytest.ts";

/** Where runners replay what a failing test printed. It is gone once the test passes, so it must not be counted. */
const REPLAYS = [
  { start: /^-+ Captured \w+ \w+ -+$/, end: /^_+ .+ _+$|^=+ (?:FAILURES|PASSES|short test summary|warnings summary)/ },
  { start: /^---- .+ stdout ----$/, end: /^(?:failures|successes):$/ },
  { start: /^Std(?:out|err):$/, end: /^[-=]{70}$/ },
];

export function withoutCapturedOutput(lines: string[]): string[] {
  const kept: string[] = [];
  let replay: string[] = [];
  let end: RegExp | undefined;
  for (const line of lines) {
    if (end?.test(line)) {
      end = undefined;
      replay = [];
    }
    end ??= REPLAYS.find(({ start }) => start.test(line))?.end;
    (end ? replay : kept).push(line);
  }
  // A replay with no end was none, or else runs straight into pytest's own summary, as it does with `-rN`.
  const summary = replay.findLastIndex((line) => PYTEST_SUMMARY.test(line));
  return kept.concat(replay.slice(Math.max(0, summary)));
}
