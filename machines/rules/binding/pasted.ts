// Which lines of a text a tool printed. The commands that it echoes or advises are not the user's.
import { either } from "./patterns.ts";
import { CHECKERS, CHECKING_SUBCOMMANDS, INTERPRETERS, WRAPPERS } from "./programs.ts";

const PROMPT = /^\$ \S/;
/** A script runner prints this, and on the next line the script's own command. */
const BANNER = /^(?:> (?:\S+@\S+ \S+(?: \S+)?|[\w:-]+)|yarn run v[\d.]+)$/;
/** Only a tool writes such a line. */
const SURELY_PRINTED = new RegExp(
  either(
    /^(?:npm (?:ERR!|error|WARN|warn|notice)|ELIFECYCLE|ERR_PNPM|error Command failed|info Visit|make(?:\[\d+\])?: )/,
    /^(?:[›●✕❯⎯]|(?:--- )?FAIL(?:ED)?\s+\S*[/.]|(?:Test Suites|Tests|Snapshots): +\d|Ran all test|test result:|\[(?:ERROR|INFO)\] )/,
    /^(?:={3,} .* ={3,}$|error\[E\d+\]|rspec \S+:\d+ # |= (?:note|help): |For more information about this error)/,
    /^(?:Run `[^`]+` for details|To (?:address|update|fix|see) [^`]{1,60}, run\b)|Inspect your code changes|, to rerun pass /,
    /\(run `[^`]+` to apply|potentially fixable with/,
  ),
);
/** A person might write such a line too, so it counts only below other output. */
const LIKELY_PRINTED =
  /^(?:(?:error|warning|note|help|hint|info|tip)\b:? |(?:Hint|Tip|Time|Error): |at \S|Try |Did you mean|Re-?run |Run .{1,80} (?:to|for) (?:see|get|view|more|details|update))/;
/** Between two pieces of output, these show that the user is speaking again. */
const USER_SPEAKS = /\b(?:(?:must|should|has to|needs to) (?:\w+ )?pass|verified by|please|also|don['’]t|do not)\b/i;

function isEcho(line: string, previous: string): boolean {
  if (BANNER.test(line) || (BANNER.test(previous) && /^[>$] /.test(line))) return true;
  const [, sign, program = ""] = /^([>$]) (\S+)/.exec(line) ?? [];
  const isTool = [CHECKERS, CHECKING_SUBCOMMANDS, INTERPRETERS, WRAPPERS].some((family) => family.has(program));
  if (sign === "$") return CHECKERS.has(program) && previous.startsWith("$ bun run ");
  // A quotation in Markdown says something of its command.
  return isTool && !/ (?:pass(?:es)?|exits|is|must|should)\b/.test(line);
}

/** The indexes of the printed lines. A paste runs from a prompt or a printed line to the last printed one. */
export function printedLines(lines: string[]): Set<number> {
  const printed = new Set<number>();
  let undecided: number[] | null = null;
  let previous = "";
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim().slice(0, 300);
    if (!line) continue;
    if (/^(?:```|~~~|#{1,6} )/.test(line)) undecided = null;
    else if (isEcho(line, previous) || SURELY_PRINTED.test(line) || (undecided && LIKELY_PRINTED.test(line))) {
      for (const earlier of undecided ?? []) printed.add(earlier);
      printed.add(index);
      undecided = [];
    } else if (PROMPT.test(line)) undecided = [];
    else if (!USER_SPEAKS.test(line)) undecided?.push(index);
    previous = line;
  }
  return printed;
}
