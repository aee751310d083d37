/** Straight, curly or backticked. */
const QUOTED = /"(?:\\.|[^"\\])*"|'[^']*'|[“„”][^“”]*[”“]|‘[^‘’]*’|`[^`]*`/.source;
/** Not any text before a "=", or the quote in "CI='1' npm test" would open at the 1. */
const OPTION = /[\w–—-]{1,20}=/.source;
const WORD = new RegExp(`(?:${OPTION})?(?:${QUOTED})(?=\\s|$)|\\S+`, "gs");
const ALL_QUOTED = new RegExp(`^(?:${QUOTED})$`, "s");

export interface Word {
  text: string;
  start: number;
}

/** Splits at white space, except inside quotes that enclose a whole word or a value after `=`. */
export function wordsOf(line: string): Word[] {
  return [...line.matchAll(WORD)].map(({ 0: text, index: start }) => ({ text, start }));
}

export function isQuoted(text: string): boolean {
  return ALL_QUOTED.test(text);
}

export function unquote(text: string): string {
  if (!isQuoted(text)) return text;
  return text.startsWith('"') ? text.slice(1, -1).replace(/\\(["\\])/g, "$1") : text.slice(1, -1);
}
