import type { Limits } from "../goal/context.ts";
import { parseCount, parseDollars, parseDuration } from "./amounts.ts";
import { clip } from "./format.ts";

export interface GoalOptions {
  /** What is left between the options, with its line breaks. */
  text: string;
  limits: Partial<Limits>;
  check?: string;
  fresh?: true;
}

const LIMITS = {
  turns: { key: "turns", parse: parseCount, wants: "a whole number, such as 20" },
  tokens: { key: "tokens", parse: parseCount, wants: "a number of tokens, such as 50000 or 50k" },
  cost: { key: "cost", parse: parseDollars, wants: "US dollars, such as 5 or $0.50" },
  time: { key: "ms", parse: parseDuration, wants: "a duration with its unit, such as 90m or 1h30m" },
} as const;
const NAMES = ["check", ...Object.keys(LIMITS), "fresh"];

// Phones and word processors turn "--" into one long dash, and straight quotes into curly ones.
const OPTION = /^(?:--|[–—]-?)([a-z][\w-]*)(?:=(.*))?$/is;
const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'[^']*'|[“„][^“”]*[”“]|‘[^‘’]*’|\x60[^\x60]*\x60`;
const WORD = new RegExp(String.raw`(?:(?:--|[–—])[\w-]+=)?(?:${QUOTED})(?=\s|$)|\S+`, "gs");
const UNIT_WORD = /^(?:k|usd|dollars?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?|days?)$/i;

interface Word {
  text: string;
  start: number;
  /** Set if the word is written as an option. */
  name?: string;
  inline?: string;
}

function wordsOf(args: string): Word[] {
  return [...args.matchAll(WORD)].map(({ 0: text, index: start }) => {
    const [, name, inline] = OPTION.exec(text) ?? [];
    const known = NAMES.includes(name?.toLowerCase() ?? "");
    // A long dash before any other word is just punctuation.
    return name && (text.startsWith("--") || known || intended(name))
      ? { text, start, name: name.toLowerCase(), inline }
      : { text, start };
  });
}

function unquote(value: string): string {
  if (!new RegExp(`^(?:${QUOTED})$`, "s").test(value)) return value;
  return value.startsWith('"') ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value.slice(1, -1);
}

/** The option that `name` misspells by one slip, or by a prefix such as `max-`. */
function intended(name: string): string | undefined {
  const bare = name.replace(/^max[-_]?|[-_]?limit$/, "");
  return NAMES.find((option) => {
    let same = 0;
    while (same < option.length && option[same] === bare[same]) same++;
    const [a, b] = [option.slice(same), bare.slice(same)];
    const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
    return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
  });
}

function unknown({ text, name = "" }: Word): Error {
  const guess = intended(name);
  const known = NAMES.map((option) => `--${option}`).join(", ");
  return new Error(
    `Unknown option ${clip(text.split("=")[0] ?? "", 40)}. ${guess ? `Did you mean --${guess}?` : `The options are ${known}.`}`,
  );
}

/** How many words the option at `index` takes up, itself included. */
function extentOf(words: Word[], index: number, last: boolean): number {
  const { name, inline } = words[index] as Word;
  if (name === "fresh") return 1;
  let end = index + (inline === undefined && words[index + 1] && !words[index + 1]?.name ? 2 : 1);
  const continues = (text: string): boolean => {
    // After the objective, an unquoted check runs up to the next option of ours.
    if (name === "check")
      return (
        last &&
        !isOurs(words[end]) &&
        unquote(inline ?? words[index + 1]?.text ?? "") === (inline ?? words[index + 1]?.text)
      );
    const afterNumber = /\d$/.test(words[end - 1]?.text ?? "");
    return (
      (afterNumber && UNIT_WORD.test(text)) ||
      (name === "time" && parseDuration(text) !== null) ||
      (name === "time" && /^\d+$/.test(text) && UNIT_WORD.test(words[end + 1]?.text ?? ""))
    );
  };
  while (words[end] && continues(words[end]?.text ?? "")) end++;
  return end - index;
}

function isOurs(word: Word | undefined): boolean {
  return word?.name !== undefined && intended(word.name) !== undefined;
}

function take(options: GoalOptions, [option, ...rest]: Word[], args: string): void {
  const { name = "", inline } = option as Word;
  if (!NAMES.includes(name)) throw unknown(option as Word);
  const last = rest.at(-1);
  const tail = last ? args.slice(rest[0]?.start, last.start + last.text.length) : "";
  const value = unquote(`${inline ?? ""} ${tail}`.trim()).trim();
  if (name === "fresh") {
    if (value) throw new Error("--fresh takes no value.");
    options.fresh = true;
  } else if (name === "check") {
    if (!value) throw new Error('--check needs a command, as in --check "npm test".');
    if (
      /^["'“‘`]/.test(inline ?? tail) &&
      value === `${inline ?? ""} ${tail}`.trim() &&
      !new RegExp(`^(?:${QUOTED})`).test(value)
    )
      throw new Error("The quote after --check is never closed.");
    if (options.check) throw new Error("--check is given twice. Join the commands with && instead.");
    options.check = value;
  } else {
    const { key, parse, wants } = LIMITS[name as keyof typeof LIMITS];
    const amount = parse(value);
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
  while (words[first]?.name) {
    const extent = extentOf(words, first, false);
    take(options, words.slice(first, first + extent), args);
    first += extent;
  }

  /** The options from `index` on, if nothing else follows them. */
  const trailing = (index: number): Word[][] | null => {
    if (index === words.length) return [];
    if (!isOurs(words[index])) return null;
    const extent = extentOf(words, index, true);
    const rest = trailing(index + extent);
    return rest && [words.slice(index, index + extent), ...rest];
  };
  let end = first;
  while (!trailing(end)) end++;
  for (const group of trailing(end) ?? []) take(options, group, args);

  options.text = args.slice(words[first]?.start ?? args.length, words[end]?.start).trim();
  return options;
}
