import { PYTEST_SUMMARY } from "./runners/pytest.ts";

/** Where runners replay what a failing test printed. It is gone once the test passes, so it must not be counted. */
const REPLAYS = [
  { start: /^-+ Captured \w+ \w+ -+$/, end: /^_+ .+ _+$|^=+ (?:FAILURES|PASSES|short test summary|warnings summary)/ },
  { start: /^---- .+ stdout ----$/, end: /^(?:failures|successes):$/ },
];

export function withoutCapturedOutput(lines: string[]): string[] {
  const kept: string[] = [];
  let end: RegExp | undefined;
  let lastSummary: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (end?.test(line)) [end, lastSummary] = [undefined, undefined];
    end ??= REPLAYS.find(({ start }) => start.test(line))?.end;
    if (!end) kept.push(line);
    else if (PYTEST_SUMMARY.test(line)) lastSummary = index;
  }
  // With `-rN`, nothing stands between the last replay and pytest's own summary.
  return lastSummary === undefined ? kept : kept.concat(lines.slice(lastSummary));
}
