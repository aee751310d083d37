// Finds the test files whose tests are nowhere any more.

import { hasTestName, isTestFile } from "../test-files.ts";
import { declarationsIn } from "./declarations.ts";
import type { Revision, Source } from "./source.ts";
import { surplus, Tally } from "./tally.ts";

/** How much of a file must turn up in others for it to have moved. A reviewer sees the rest. */
const MOVED_SHARE = 0.75;
const ASSERTION = /\b(?:assert|expect\b|should\b)|#\[test\]|@Test\b/i;
/** What a move has to adjust. */
const IMPORTED_PATH =
  /\b(?:from|import|require)[ (]+["'][^"'\n]{0,200}["']|^(?:from|import|use|using|package) [\w.:]+/gm;

/** Pairs of neighbouring words: lines would not survive a formatter, and single words are in every test. */
function phrasesOf({ withoutComments }: Source): string[] {
  const words = withoutComments.replace(IMPORTED_PATH, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.map((word, at) => `${words[at - 1] ?? word} ${word}`).slice(words.length > 1 ? 1 : 0);
}

const isBlank = ({ code }: Source): boolean => code.trim() === "";

/** An import of `assert` is not yet a test. */
function showsTests(source: Source): boolean {
  const code = source.code.replace(/^import\b.*|^(?:const|let|var) [^=\n]{1,200}= ?require\("~*"\)/gm, "");
  return ASSERTION.test(code) || declarationsIn(source).length > 0;
}

function wasEmptied({ path, before, after }: Revision): boolean {
  if (!isTestFile(path) || isBlank(before)) return false;
  // A file that only lies among tests may be a helper, and free to go.
  if (isBlank(after)) return hasTestName(path) || showsTests(before);
  // With more than its imports left, it may test in a way that we cannot read.
  const callsSomething = /(?<!\brequire|\bimport |\bimport)\(/.test(after.code);
  return showsTests(before) && !showsTests(after) && !callsSomething;
}

/** Of `revisions`, all of which may hold tests, those deleted or emptied and not moved to another. */
export function lostTestFiles(revisions: Revision[]): string[] {
  const emptied = revisions.filter(wasEmptied);
  if (emptied.length === 0) return [];
  const gained = new Tally(revisions.flatMap(({ before, after }) => surplus(phrasesOf(after), phrasesOf(before))));
  const hasMoved = ({ before }: Revision): boolean => {
    const phrases = phrasesOf(before);
    const found = phrases.filter((phrase) => gained.take(phrase));
    if (found.length >= phrases.length * MOVED_SHARE) return true;
    // They may be another file's.
    for (const phrase of found) gained.add(phrase);
    return false;
  };
  return emptied.filter((revision) => !hasMoved(revision)).map(({ path }) => path);
}
