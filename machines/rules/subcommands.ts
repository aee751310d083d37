// A command that takes free text pays for whatever it does not know as a subcommand. These rules spot the near misses.
import { isWithinOneSlip } from "./spelling.ts";

/** Each subcommand, with the other words that people try for it. */
export type Synonyms = Record<string, string[]>;

const FILLER = "(?:now|please|pls|thanks|just|it|this|that|all|again|(?:the )?(?:goal|plan|handoff|chat)|mode)";
const ONE_FILLER = new RegExp(`^${FILLER} | ${FILLER}$`);
/** In these scripts a whole sentence has no space. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

function normalized(text: string): string {
  return text
    .toLowerCase()
    .replace(/^[-/]+|(?<=.)[.!?。！]$/g, "")
    .replace(/,?\s+/g, " ");
}

/** The subcommand that `text` names, itself or by a synonym, with at most one filler word. */
export function namedSubcommand(text: string, synonyms: Synonyms): string | undefined {
  const phrase = normalized(text).replace(ONE_FILLER, "");
  return Object.keys(synonyms).find((name) => name === phrase || synonyms[name]?.includes(phrase));
}

/** The subcommand that `text` names or misspells. */
export function meantSubcommand(text: string, synonyms: Synonyms): string | undefined {
  const typed = normalized(text);
  return namedSubcommand(text, synonyms) ?? Object.keys(synonyms).find((name) => isWithinOneSlip(typed, name));
}

/** One word, which is too little to say what work is wanted. An `@file` says it in the file. */
export function isLoneWord(text: string): boolean {
  return /^(?!@.)\S+$/.test(text) && !UNSPACED.test(text);
}
