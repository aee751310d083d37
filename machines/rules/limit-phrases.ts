// Limits said in words, as in "or stop after 3 turns". The words stay in the objective.
import type { Limits } from "../loop/context.ts";
import { parseCount, parseDollars, parseDuration } from "./amounts.ts";
import { clip } from "./format.ts";
import { withoutCode } from "./words.ts";

const STOP_AFTER = /\b(?:stop|give up) after ((?:[^\n,;.!?)]|[,.](?=\d)){1,40})/gi;
const AT_MOST_TURNS = /\b(?:at most|no more than|max(?:imum)?(?: of)?|within) (\d+ turns?)\b/gi;
/** Elsewhere the phrase may describe the work, as in "make the game stop after 3 turns". */
const CLAUSE_START = /(?:^|[\n,;:.!?(*—–-]|\b(?:or|but|otherwise|please)) *$/i;
const TURNS = /^(.+?) (?:turns?|iterations?)\b/i;
const NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

interface Limit {
  key: keyof Limits;
  value: number;
}

function limitOf(text: string): Limit | undefined {
  const words = text
    .toLowerCase()
    .replace(/^(?:at most|spending) /, "")
    .replace(/^an?(?= (?:hour|minute))/, "1")
    .replace(/^[a-z]+/, (word) => String(NUMBER_WORDS.indexOf(word) + 1 || word))
    .split(/\s+/);
  // The sentence may go on after the amount, so the longest start that is one wins.
  for (let count = words.length; count > 0; count--) {
    const amount = words.slice(0, count).join(" ");
    const readings: [keyof Limits, number | null][] = [
      ["turns", parseCount(TURNS.exec(amount)?.[1] ?? "")],
      ["tokens", parseCount(/^(.+) tokens$/.exec(amount)?.[1] ?? "")],
      ["cost", /\$|usd|dollar/.test(amount) ? parseDollars(amount) : null],
      ["ms", parseDuration(amount)],
    ];
    for (const [key, value] of readings) if (value) return { key, value };
  }
  return undefined;
}

/** Adds those that `text` states to the limits given as options. Throws on one that is unclear or contradicts another. */
export function withPhrasedLimits(text: string, given: Partial<Limits>): Partial<Limits> {
  const prose = withoutCode(text);
  const limits = { ...given };
  for (const { 0: phrase, 1: amount = "", index } of [
    ...prose.matchAll(STOP_AFTER),
    ...prose.matchAll(AT_MOST_TURNS),
  ]) {
    const before = prose.slice(Math.max(0, index - 20), index);
    const shown = `"${clip(phrase.trim(), 60)}"`;
    const namesTurns = /^(?:\S+ ){1,3}turns?\b/i.test(amount);
    // "Poll it and stop after 30 seconds" describes the work, but turns are ours.
    const isClause = CLAUSE_START.test(before) || (namesTurns && /\b(?:and|then) $/i.test(before));
    const stated = isClause ? amount.split(/ or (?:after )?/i).flatMap((part) => limitOf(part) ?? []) : [];
    for (const { key, value } of stated) {
      if ((limits[key] ?? value) !== value)
        throw new Error(`${shown} contradicts another limit. Give it once, in words or as an option such as --turns.`);
      limits[key] = value;
    }
    const looksLikeLimit = namesTurns ? !given.turns : /\bor $/i.test(before) && /^\W?\d/.test(amount);
    if (looksLikeLimit && stated.length === 0)
      throw new Error(
        `Is ${shown} a limit for this goal? If so, use --turns, --tokens, --cost or --time. If not, put it in backticks.`,
      );
  }
  return limits;
}
