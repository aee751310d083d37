// Tests that live in a source file, beside the code that an honest fix changes.

import type { Language } from "./languages.ts";
import type { Revision, Source } from "./source.ts";
import { surplus } from "./tally.ts";

const BLOCK_START: Partial<Record<Language, RegExp>> = {
  // The attributes before it count, since one of them can switch it off.
  rust: /(?:#\[[^\]\n]{0,200}\]\s*){0,5}#!?\[(?:cfg\((?:all\()?test\b|(?:\w+::)?(?:rs)?test\b)/g,
  javascript: /\bif\s*\(\s*import\.meta\.vitest\b/g,
  zig: /^test\b/gm,
};

const DOCTEST: Partial<Record<Language, (source: Source) => string[]>> = {
  python: ({ text }) => promptedExamples(text, ">>>"),
  elixir: ({ text }) => promptedExamples(text, "iex>"),
  rust: ({ comments }) =>
    (comments.match(/\/\/[/!].*/g) ?? [])
      .join("\n")
      .split("```")
      .filter((_, at) => at % 2 === 1),
};

/** Each runs from its prompt to the end of the paragraph or docstring. */
function promptedExamples(text: string, prompt: string): string[] {
  const [, ...examples] = text.split(prompt);
  return examples.map((example) => example.split(/\n[ \t\r]*\n|"""|'''/, 1).join());
}

/** After the braces that open next, or the semicolon of an item that has none. */
function endOfItem(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    if (code[at] === "{") depth++;
    if (code[at] === "}") depth--;
    if (depth <= 0 && (code[at] === "}" || code[at] === ";")) return at + 1;
  }
  return code.length;
}

function testBlocks({ language, code, withoutComments }: Source): string[] {
  const pattern = language && BLOCK_START[language];
  if (!pattern) return [];
  const blocks: string[] = [];
  let end = 0;
  for (const { 0: opening, index } of code.matchAll(pattern)) {
    if (index < end) continue;
    end = opening.includes("#![") ? code.length : endOfItem(code, index);
    blocks.push(withoutComments.slice(index, end));
  }
  return blocks;
}

function testParts(source: Source): string[] {
  const doctests = (source.language && DOCTEST[source.language]?.(source)) ?? [];
  return [...testBlocks(source), ...doctests].map((part) => part.replace(/\s+/g, " ").trim());
}

export function hasInlineTests(source: Source): boolean {
  return testBlocks(source).length > 0;
}

export function editsInlineTests({ before, after }: Revision): boolean {
  const parts = testParts(before);
  return parts.length > 0 && surplus(parts, testParts(after)).length > 0;
}
