import type { Limits } from "../loop/context.ts";
import { parseCount, parseDollars, parseDuration } from "./amounts.ts";
import { clip } from "./format.ts";
import { withPhrasedLimits } from "./limit-phrases.ts";
import { isWithinOneSlip } from "./spelling.ts";
import { isQuoted, unquote, type Word, wordsOf } from "./words.ts";

interface CheckOption {
  command: string;
  /** It had no quotes, so it may be prose that followed the word. */
  unquoted: boolean;
}

export interface GoalOptions {
  /** What is left without the options, with its line breaks. */
  text: string;
  limits: Partial<Limits>;
  checks?: CheckOption[];
  fresh?: true;
  review?: "always" | "never";
  testsMayChange?: true;
}

const LIMITS = {
  turns: { key: "turns", parse: parseCount, wants: "a whole number, such as 20" },
  tokens: { key: "tokens", parse: parseCount, wants: "a number of tokens, such as 50000 or 50k" },
  cost: { key: "cost", parse: parseDollars, wants: "US dollars, such as 5 or $0.50" },
  time: { key: "ms", parse: parseDuration, wants: "a duration with its unit, such as 90m or 1h30m" },
} as const;
/** The options that take no value, and what each sets. */
const SWITCHES = new Map<string, Partial<GoalOptions>>([
  ["fresh", { fresh: true }],
  ["review", { review: "always" }],
  ["no-review", { review: "never" }],
  ["tests-may-change", { testsMayChange: true }],
]);
const NAMES = ["check", ...Object.keys(LIMITS), ...SWITCHES.keys()];
/** What other tools call our limits. */
const ALIASES = new Map([
  ["max-turns", "turns"],
  ["max-iterations", "turns"],
  ["budget", "cost"],
]);
/** Other tools' limits that have no plain equal among ours. */
const FOREIGN_LIMIT =
  /^(?:(?:max[-_]?)?(?:iter(?:s|ations?)?|(?:\w+[-_])?budget[\w-]*|deadline|limit)|max[-_]?(?:steps|rounds|loops|requests|minutes|hours|duration|spend|usd|dollars))$/;
/** Some tools count `--budget` in tokens. From here on that is likelier than dollars. */
const LARGEST_BUDGET = 1000;
const IF_PROSE = "If it is part of the objective, put it in backticks.";
/** The sentence may go on after a limit, as in "--cost 5, verified by npm test". */
const PUNCTUATION = /[,.;:!)]{1,3}$/;

/** Phones and word processors turn "--" into one long dash. */
const OPTION = /^\(?(--|[–—]-?)([a-z][\w-]*)(=?)/i;
/** Enough for "1 hour 30 minutes". */
const LONGEST_AMOUNT = 4;
/** Programs that do nothing useful without a further word. */
const NEEDS_ARGUMENTS = /^(?:npm|npx|pnpm|yarn|bun|deno|node|cargo|go|dotnet|mvn|python3?|uv|sh|bash|grep|test)$/;
/** What follows "--check" when it is being talked about rather than used. */
const PROSE = /^(?:flags?|options?|mode|argument|switch|to|in|on|for|and|or|is|so|that|with|when|works?)[.,;]?$/i;

/** The option that `name` is, or misspells by one slip or by a prefix such as `max-`. */
function intended(name: string): string | undefined {
  if (ALIASES.has(name)) return ALIASES.get(name);
  const bare = name.replace(/^max[-_]?|[-_]?limit$/, "").replaceAll("_", "-");
  return NAMES.find((option) => isWithinOneSlip(bare, option));
}

function nameOf(word: Word | undefined): string | undefined {
  const [, dashes, name] = OPTION.exec(word?.text.toLowerCase() ?? "") ?? [];
  // A long dash before any other word is just punctuation.
  return name && (dashes === "--" || intended(name)) ? name : undefined;
}

function isOurs(word: Word | undefined): boolean {
  return intended(nameOf(word) ?? "") !== undefined;
}

interface Option {
  name: string;
  /** As typed, with its quotes. */
  value: string;
  /** It began with a long dash, which may be punctuation. */
  longDash: boolean;
  /** The index of the word after it. */
  next: number;
}

function optionAt(args: string, words: Word[], index: number, atEnd: boolean): Option {
  const { text, start } = words[index] as Word;
  const name = nameOf(words[index]) ?? "";
  const [head = "", dashes, , equals] = OPTION.exec(text) ?? [];
  const limit = LIMITS[intended(name) as keyof typeof LIMITS];
  const upTo = (next: number): Option => {
    const value = args.slice(start + head.length, words[next]?.start).trim();
    return { name, next, longDash: dashes !== "--", value: limit ? value.replace(PUNCTUATION, "") : value };
  };
  if (SWITCHES.has(name) || (!equals && (!words[index + 1] || nameOf(words[index + 1])))) return upTo(index + 1);

  const shortest = upTo(index + (equals ? 1 : 2));
  if (name === "check") {
    if (!atEnd || isQuoted(shortest.value) || PROSE.test(shortest.value)) return shortest;
    // After the objective, an unquoted command runs up to the next option of ours, or the end of its line.
    let { next } = shortest;
    while (words[next] && !isOurs(words[next]) && !args.slice(start, words[next]?.start).includes("\n")) next++;
    return upTo(next);
  }
  const longer = Array.from({ length: LONGEST_AMOUNT }, (_, more) =>
    upTo(Math.min(shortest.next + more, words.length)),
  );
  return longer.findLast(({ value }) => limit?.parse(value)) ?? shortest;
}

function checkOf({ value }: Option): string {
  const command = unquote(value).replace(/\r\n?/g, "\n").trim();
  if (!command) throw new Error('--check needs a command, as in --check "npm test".');
  if (isQuoted(value)) return command;
  if (/^["'“„‘`]/.test(value) && !isQuoted(wordsOf(value)[0]?.text ?? ""))
    throw new Error("The quote after --check is never closed.");
  // A limit in words after an unquoted command would be run as part of it.
  if (NEEDS_ARGUMENTS.test(command) || /\bstop after\b/i.test(command))
    throw new Error('Put the whole command after --check in quotes, as in --check "npm test".');
  return command;
}

function unknownOption(name: string): Error {
  const guess = intended(name);
  const help = guess ? `Did you mean --${guess}?` : `The options are ${NAMES.map((known) => `--${known}`).join(", ")}.`;
  return new Error(`Unknown option --${clip(name, 40)}. ${help} ${IF_PROSE}`);
}

function apply(options: GoalOptions, option: Option): void {
  const { name: typed, value } = option;
  const name = ALIASES.get(typed) ?? typed;
  if (!NAMES.includes(name)) throw unknownOption(name);
  const switched = SWITCHES.get(name);
  if (switched) {
    if (value) throw new Error(`--${name} takes no value.`);
    if (switched.review && options.review && switched.review !== options.review)
      throw new Error("--review and --no-review contradict each other. Give only one.");
    Object.assign(options, switched);
  } else if (name === "check") {
    options.checks ??= [];
    options.checks.push({ command: checkOf(option), unquoted: !isQuoted(value) });
  } else {
    const { key, parse, wants } = LIMITS[name as keyof typeof LIMITS];
    const amount = parse(unquote(value).trim());
    if (!amount)
      throw new Error(
        `--${typed} needs ${wants}, above zero; found ${value ? `"${clip(value, 40)}"` : "nothing"}. ${IF_PROSE}`,
      );
    if (typed === "budget" && amount >= LARGEST_BUDGET)
      throw new Error(`--budget ${value} could be dollars or tokens. Use --cost or --tokens.`);
    if (key in options.limits) throw new Error(`--${name} is given twice.`);
    options.limits[key] = amount;
  }
}

/** Options of ours in a row, from the word at `first` up to the word at `next`. */
interface Group {
  options: Option[];
  first: number;
  next: number;
}

/** Whether it is meant as a limit, however badly, and is not just talked about as in "the --time flag". */
function isLimit({ name, value, longDash }: Option): boolean {
  if (!Object.hasOwn(LIMITS, intended(name) ?? "")) return false;
  return /\d/.test(value) || (!longDash && Object.hasOwn(LIMITS, ALIASES.get(name) ?? name) && !PROSE.test(value));
}

function assertNoForeignLimit(words: Word[], index: number): void {
  const name = nameOf(words[index]) ?? "";
  const value = (words[index]?.text.split("=")[1] ?? words[index + 1]?.text ?? "").replace(PUNCTUATION, "");
  // Without a unit, --timeout is more likely an option of the program under work.
  if (name === "timeout" ? parseDuration(value) : FOREIGN_LIMIT.test(name) && /\d/.test(value))
    throw unknownOption(name);
}

/** Another tool's option beside ours was meant for the goal too, and would be ignored without a word. */
function assertNoForeignNeighbour(words: Word[], { first, next }: Group): void {
  const after = nameOf(words[next]);
  if (after) throw unknownOption(after);
  // An objective may well end in an option, as "Support --dry-run" does, but hardly in one with a quoted value.
  const before = nameOf(words[first - 2]);
  if (before && (isQuoted(words[first - 1]?.text ?? "") || before === "completion-promise"))
    throw unknownOption(before);
}

function groupsOf(args: string, words: Word[], from: number): Group[] {
  const groups: Group[] = [];
  for (let index = from; index < words.length; index++) {
    const group: Group = { options: [], first: index, next: index };
    while (isOurs(words[group.next])) {
      const option = optionAt(args, words, group.next, true);
      group.options.push(option);
      group.next = option.next;
    }
    if (group.options.length > 0) groups.push(group);
    index = group.next;
    assertNoForeignLimit(words, index);
  }
  return groups;
}

/** Otherwise the objective only talks about these options. */
function counts({ options, next }: Group, words: Word[]): boolean {
  if (next >= words.length || options.some(isLimit)) return true;
  // Only another tool's option keeps a quoted check from the end of the line.
  return nameOf(words[next]) !== undefined && options.some(({ value }) => isQuoted(value));
}

/** Closes the gap that options leave in a sentence. */
function joined(before: string, punctuation: string, after: string): string {
  const [left, right] = [before.trimEnd(), after.trimStart()];
  if (!left || !right) return left + right;
  const gap = /\s*/.exec(after)?.[0] || " ";
  const spaceBefore = before.slice(left.length);
  const mark = PUNCTUATION.test(left) ? "" : punctuation.replace(")", "");
  return left + mark + (spaceBefore.includes("\n") ? spaceBefore : gap) + right;
}

/**
 * Splits the options from the objective. They count at either end, and a limit counts anywhere, along with the options
 * beside it. Throws, naming the option, on a bad one.
 */
export function parseGoalOptions(args: string): GoalOptions {
  const words = wordsOf(args);
  const options: GoalOptions = { text: "", limits: {} };
  let first = 0;
  while (nameOf(words[first])) {
    const option = optionAt(args, words, first, false);
    apply(options, option);
    first = option.next;
  }

  const groups = groupsOf(args, words, first).filter((group) => counts(group, words));
  for (const group of groups) {
    for (const option of group.options) apply(options, option);
    assertNoForeignNeighbour(words, group);
  }

  // From the end, so that the places of the earlier words stay true.
  let text = args;
  for (const group of groups.toReversed()) {
    const { start, text: last } = words[Math.min(group.next, words.length) - 1] as Word;
    const punctuation = PUNCTUATION.exec(last)?.[0] ?? "";
    text = joined(text.slice(0, words[group.first]?.start), punctuation, text.slice(start + last.length));
  }
  options.text = text.slice(words[first]?.start ?? args.length).trim();
  options.limits = withPhrasedLimits(options.text, options.limits);
  return options;
}

/** The limits that an objective's file states. Other options can weaken the proof, so only the typed line may give them. */
export function limitsInFile(text: string): Partial<Limits> {
  const words = wordsOf(text);
  const options: GoalOptions = { text, limits: {} };
  for (const group of groupsOf(text, words, 0).filter(({ options: found }) => found.some(isLimit))) {
    for (const option of group.options) {
      if (!isLimit(option)) throw new Error(`A file can give only limits. Put --${option.name} after /goal instead.`);
      apply(options, option);
    }
    assertNoForeignNeighbour(words, group);
  }
  return withPhrasedLimits(text, options.limits);
}
