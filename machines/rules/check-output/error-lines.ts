import { afterTests } from "./after-tests.ts";
import { isFrame, placeIn } from "./frames.ts";
import { joinWithinLimit } from "./length-limit.ts";

const BOILERPLATE = [
  /^npm (?:warn|notice|WARN)|^> \S+@\S+ \S+$|^yarn run v|^info Visit |^Node\.js v\d/,
  /^npm (?:error|ERR!)(?:$| (?:code|path|errno|syscall|workspace|location|command|Lifecycle|A complete log)\b)/,
  /^\s*\[?ELIFECYCLE|^error Command failed with exit code|^error: script ".*" exited/,
  /^(?: *\d+ )?[\s|│^~]*$/, // an empty line of quoted source, or its carets
];
/** A passing test may have any words in its name. */
const PASSING_TEST = [
  /^\s*(?:[✓✔√▶○↓﹣] |ok \d|# Subtest: |PASS |--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT|NAME))/,
  / \.\.\. (?:ok|ignored|skipped)\b| (?:PASSED|SKIPPED|XFAIL)\b/,
];

/** Ways to say what is wrong, the surest first. Only the first kind that the output holds is shown. */
const ERRORS = [
  [
    /(?:^|[\s:])(?:fatal )?error(?:\[\w+\]| TS\d+)?: /i, // compilers, tsc, mypy
    /(?:^|\s)[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: /, // an uncaught exception
    /^\s+\d+:\d+\s+error\s/, // eslint
    /^\s+× /, // biome
    /^[A-Z]+\d{3,4} \S/, // ruff
    /^[^\s:]+:\d+:\d+: (?!warning|note)/, // go vet, flake8
  ],
  [
    /(?<!\b(?:0|no) )\b(?:errors?|fail(?:s|ed|ures?)?|fatal|panic|not ok|not met|not found|no test files found|no tests (?:found|ran))\b(?!:? 0\b)|[✗✖✘]/i,
  ],
  [/\bwarn(?:ing)?\b/i],
];
/** The line above a group of errors that names their file, in eslint, biome and Node. */
const FILE_HEADING = /^[^\s:]*\w\.\w+(?::\d+)*(?:$| .*━$)/;
const LINES_AFTER = 3;
const TAIL = { first: 3, all: 25 };

/** For output with no failing test in it: the error lines with a little context, or else the end. */
export function errorLines(output: string[]): string {
  const lines = withoutNoise(output);
  // What passing tests logged matters less than what a later step, such as a coverage threshold, has to say.
  return joinWithinLimit(errorsIn(afterTests(lines)) ?? errorsIn(lines) ?? tailOf(lines), "lines");
}

/** Of each stack trace, the first frame in the project stays. */
function withoutNoise(lines: string[]): string[] {
  let placed = false;
  return lines.filter((line) => {
    if (isFrame(line)) {
      const isFirst = !placed && placeIn([line]) !== undefined;
      placed ||= isFirst;
      return isFirst;
    }
    placed = false;
    return !matchesAny(BOILERPLATE, line) && !matchesAny(PASSING_TEST, line);
  });
}

function errorsIn(lines: string[]): string[] | undefined {
  const kind = ERRORS.find((patterns) => lines.some((line) => matchesAny(patterns, line)));
  if (!kind) return undefined;
  const shown: string[] = [];
  let heading: string | undefined;
  let contextLeft = 0;
  for (const line of lines) {
    if (matchesAny(kind, line)) {
      if (heading) shown.push(heading.replace(/(?<!━)━+$/, "").trimEnd());
      shown.push(line);
      heading = undefined;
      contextLeft = LINES_AFTER;
    } else if (FILE_HEADING.test(line)) {
      heading = line;
      contextLeft = 0;
    } else if (contextLeft > 0) {
      shown.push(line);
      contextLeft -= 1;
    }
  }
  return shown;
}

/** The last lines go first, because the screen shows only the first few. */
function tailOf(lines: string[]): string[] {
  if (lines.length <= TAIL.first + 1) return lines;
  return [...lines.slice(-TAIL.first), "Before that:", ...lines.slice(-TAIL.all, -TAIL.first)];
}

function matchesAny(patterns: RegExp[], line: string): boolean {
  return patterns.some((pattern) => pattern.test(line));
}
