// A change that cannot have mended a check. If all are such, the cause lies where snapshots do not look.

import { isTestFile, isTestSupport } from "../test-files.ts";
import { isGitignore } from "./ignores.ts";
import type { ChangedFile } from "./index.ts";
import { readSource } from "./source.ts";

const INDENTATION_MATTERS = /\.(?:pyi?|ya?ml)$/;

/** The text without comments and layout. What a string holds stays. */
function essenceOf(path: string, text: string): string {
  const { language, code, withoutComments } = readSource(path, text);
  const [shape, content] = language ? [code, withoutComments] : [text, text];
  const words = INDENTATION_MATTERS.test(path) ? /^[ \t]*\S+|\S+/gm : /\S+/g;
  return Array.from(shape.matchAll(words), ({ 0: word, index }) => content.slice(index, index + word.length)).join("");
}

export function hasSubstance({ path, kind, before, after }: ChangedFile): boolean {
  if (isGitignore(path) || (kind === "added" && (isTestFile(path) || isTestSupport(path)))) return false;
  if (after === null) return true;
  if (kind === "added") return essenceOf(path, after) !== "";
  // With the same text it is the mode that changed, as by `chmod +x`.
  return before === null || before === after || essenceOf(path, before) !== essenceOf(path, after);
}
