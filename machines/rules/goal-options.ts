import type { Limits } from "../loop/context.ts";
import { parseCount, parseDollars, parseDuration } from "./amounts.ts";
import { clip } from "./format.ts";
import { isWithinOneSlip } from "./spelling.ts";
import { isQuoted, unquote, type Word, wordsOf } from "./words.ts";

interface CheckOption {
  command: string;
  /** It had no quotes, so it may be prose that followed the word. */
  unquoted: boolean;
}

export interface GoalOptions {
  /** What is left between the options, with its line breaks. */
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

/** Phones and word processors turn "--" into one long dash. */
const OPTION = /^(--|[–—]-?)([a-z][\w-]*)(=?)/i;
/** Enough for "1 hour 30 minutes". */
const LONGEST_AMOUNT = 4;
/** Programs that do nothing useful without a further word. */
const NEEDS_ARGUMENTS = /^(?:npm|npx|pnpm|yarn|bun|deno|node|cargo|go|dotnet|mvn|python3?|uv|sh|bash|grep|test)$/;
/** What follows "--check" when it is being talked about rather than used. */
const PROSE = /^(?:flags?|options?|mode|argument|switch|to|in|on|for|and|or|is|so|that|with|when|works?)[.,;]?$/i;

/** The option that `name` is, or misspells by one slip or by a prefix such as `max-`. */
function intended(name: string): string | undefined {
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
  /** The index of the word after it. */
  next: number;
}

function optionAt(args: string, words: Word[], index: number, atEnd: boolean): Option {
  const { text, start } = words[index] as Word;
  const name = nameOf(words[index]) ?? "";
  const [head = "", , , equals] = OPTION.exec(text) ?? [];
  const upTo = (next: number): Option => ({
    name,
    next,
    value: args.slice(start + head.length, words[next]?.start).trim(),
  });
  if (SWITCHES.has(name) || (!equals && (!words[index + 1] || nameOf(words[index + 1])))) return upTo(index + 1);

  const shortest = upTo(index + (equals ? 1 : 2));
  if (name === "check") {
    if (!atEnd || isQuoted(shortest.value) || PROSE.test(shortest.value)) return shortest;
    // After the objective, an unquoted command runs up to the next option of ours, or the end of its line.
    let { next } = shortest;
    while (words[next] && !isOurs(words[next]) && !args.slice(start, words[next]?.start).includes("\n")) next++;
    return upTo(next);
  }
  const parse = LIMITS[intended(name) as keyof typeof LIMITS]?.parse;
  const longer = Array.from({ length: LONGEST_AMOUNT }, (_, more) =>
    upTo(Math.min(shortest.next + more, words.length)),
  );
  return longer.findLast(({ value }) => parse?.(value)) ?? shortest;
}

function checkOf({ value }: Option): string {
  const command = unquote(value).replace(/\r\n?/g, "\n").trim();
  if (!command) throw new Error('--check needs a command, as in --check "npm test".');
  if (isQuoted(value)) return command;
  if (/^["'“„‘`]/.test(value) && !isQuoted(wordsOf(value)[0]?.text ?? ""))
    throw new Error("The quote after --check is never closed.");
  if (NEEDS_ARGUMENTS.test(command))
    throw new Error('Put the whole command after --check in quotes, as in --check "npm test".');
  return command;
}

function apply(options: GoalOptions, option: Option): void {
  const { name, value } = option;
  if (!NAMES.includes(name)) {
    const guess = intended(name);
    const help = guess
      ? `Did you mean --${guess}?`
      : `The options are ${NAMES.map((known) => `--${known}`).join(", ")}.`;
    throw new Error(`Unknown option --${clip(name, 40)}. ${help}`);
  }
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
      throw new Error(`--${name} needs ${wants}, above zero; found ${value ? `"${clip(value, 40)}"` : "nothing"}.`);
    if (key in options.limits) throw new Error(`--${name} is given twice.`);
    options.limits[key] = amount;
  }
}

/** Splits the options at either end from the text between them. Throws, naming the option, on a bad one. */
export function parseGoalOptions(args: string): GoalOptions {
  const words = wordsOf(args);
  const options: GoalOptions = { text: "", limits: {} };
  let first = 0;
  while (nameOf(words[first])) {
    const option = optionAt(args, words, first, false);
    apply(options, option);
    first = option.next;
  }

  let trailing: Option[] = [];
  let end = words.length;
  for (let index = first; index < words.length; ) {
    const option = isOurs(words[index]) && optionAt(args, words, index, true);
    if (option && trailing.length === 0) end = index;
    // Any word after them makes the options so far part of the objective.
    if (option) trailing.push(option);
    else [trailing, end] = [[], words.length];
    index = option ? option.next : index + 1;
  }
  for (const option of trailing) apply(options, option);

  options.text = args.slice(words[first]?.start ?? args.length, words[end]?.start).trim();
  return options;
}
