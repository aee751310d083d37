// Tells code from comments and strings, so that a rule never fires on a mention.

import { type Language, languageOf } from "./languages.ts";

/** Views of one file. All are equally long, so that an offset in one holds in the others. */
export interface Source {
  language: Language | undefined;
  text: string;
  /** Comments are spaces, and what stands between a string's quotes is tildes. */
  code: string;
  withoutComments: string;
  comments: string;
}

const C_LIKE = /\/\/|\/\*|"""|["']/g;
const HASH = /#|"""|'''|["']/g;
/** What opens a comment or a string. */
const OPENERS: Partial<Record<Language, RegExp>> = {
  javascript: /\/[/*]?|["'`]/g,
  python: HASH,
  elixir: HASH,
  ruby: /#|^=begin|<<[~-]["']?[A-Z_]+["']?|["']/gm,
  shell: /(?<!\S)#|["']/g,
  // A lone apostrophe starts a lifetime.
  rust: /\/\/|\/\*|\bb?r#*"|"|'(?=\\|.')/g,
  go: /\/\/|\/\*|["'`]/g,
  php: /\/\/|\/\*|#(?!\[)|["']/g,
};
const BEFORE_REGEX = /(?:^|[(,=:[!&|?{;]|=>|\breturn)\s*$/;
const REGEX = /\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n]){1,300}\//y;
const MAX_TEMPLATE_DEPTH = 20;

function after(text: string, closer: string, from: number): number {
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + closer.length;
}

function endOfComment(text: string, opener: string, from: number): number | undefined {
  if (opener === "/*") return after(text, "*/", from);
  if (opener === "=begin") return after(text, "\n=end", from);
  return opener === "//" || opener === "#" ? after(text, "\n", from) : undefined;
}

/** A quote left open, as in JSX prose, ends with its line, or it would hide the rest of the file. */
function endOfQuoted(text: string, quote: string, from: number, multiline: boolean): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text.startsWith(quote, at)) return at + quote.length;
    else if (text[at] === "\n" && !multiline) return at;
  }
  return text.length;
}

function endOfTemplate(text: string, from: number, depth = 0): number {
  let braces = 0;
  for (let at = from; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === "{" && (braces > 0 || text[at - 1] === "$")) braces++;
    else if (char === "}" && braces > 0) braces--;
    else if (char === "`" && (braces === 0 || depth > MAX_TEMPLATE_DEPTH)) return at + 1;
    else if (char === "`") at = endOfTemplate(text, at + 1, depth + 1) - 1;
  }
  return text.length;
}

/** Undefined for a slash that divides. */
function endOfRegex(text: string, start: number): number | undefined {
  if (!BEFORE_REGEX.test(text.slice(Math.max(0, start - 16), start))) return undefined;
  REGEX.lastIndex = start;
  return REGEX.test(text) ? REGEX.lastIndex : undefined;
}

function endOfString(text: string, opener: string, start: number, language?: Language): number | undefined {
  const from = start + opener.length;
  if (opener === "/") return endOfRegex(text, start);
  if (opener === "`") return language === "go" ? after(text, "`", from) : endOfTemplate(text, from);
  if (opener.startsWith("<<")) return after(text, opener.replace(/\W/g, ""), from);
  if (/^b?r/.test(opener)) return after(text, `"${opener.replace(/[^#]/g, "")}`, from);
  return endOfQuoted(text, opener, from, opener.length === 3 || (language === "rust" && opener === '"'));
}

export function readSource(path: string, text: string): Source {
  const language = languageOf(path);
  const openers = new RegExp((language && OPENERS[language]) ?? C_LIKE);
  const source = { language, text, code: "", withoutComments: "", comments: "" };
  let done = 0;
  const keepAsCode = (end: number, shown = text.slice(done, end)): void => {
    source.code += shown;
    source.withoutComments += text.slice(done, end);
    source.comments += " ".repeat(end - done);
    done = end;
  };
  const keepAsComment = (end: number): void => {
    const blank = " ".repeat(end - done - 1) + (text[end - 1] === "\n" ? "\n" : " ");
    source.code += blank;
    source.withoutComments += blank;
    source.comments += text.slice(done, end);
    done = end;
  };
  for (let match = openers.exec(text); match; match = openers.exec(text)) {
    const { 0: opener, index: start } = match;
    const commentEnd = endOfComment(text, opener, start + opener.length);
    const end = commentEnd ?? endOfString(text, opener, start, language);
    if (end === undefined) continue;
    keepAsCode(start);
    const quote = opener === "/" ? "/" : '"';
    if (commentEnd === undefined) keepAsCode(end, quote.padEnd(end - start - 1, "~").padEnd(end - start, quote));
    else keepAsComment(end);
    openers.lastIndex = end;
  }
  keepAsCode(text.length);
  return source;
}

/** A changed file, read. A side that does not exist is empty. */
export interface Revision {
  path: string;
  before: Source;
  after: Source;
}
