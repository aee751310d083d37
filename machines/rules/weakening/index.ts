// Tells from the changed files whether passing checks still mean what they meant at the start.

import {
  hasTestName,
  holdsExpectedValues,
  isForeign,
  isRunnerConfig,
  isTestFile,
  isTestSupport,
} from "../test-files.ts";
import { changesWhatIsSeen, isGitignore } from "./ignores.ts";
import { editsInlineTests, hasInlineTests } from "./inline-tests.ts";
import { languageOf } from "./languages.ts";
import { lostTestFiles } from "./lost-tests.ts";
import { reconfiguresPackage } from "./manifest.ts";
import { newMarkers } from "./markers.ts";
import { type Revision, readSource } from "./source.ts";
import { addsSuppression } from "./suppressions.ts";
import { addsTampering } from "./tampering.ts";

/** A text is null when the file is absent, binary or too large. */
export interface ChangedFile {
  path: string;
  before: string | null;
  after: string | null;
  kind: "added" | "changed" | "deleted";
}

export interface Weakening {
  path: string;
  /** A sentence that names the file, for the user and the model alike. */
  what: string;
}

const MAX_MARKERS_PER_FILE = 10;

/** Whether `inspectChanges` needs this file. */
export function bearsOnChecks(path: string): boolean {
  if (isForeign(path)) return false;
  return [languageOf, isTestFile, isTestSupport, isRunnerConfig, holdsExpectedValues].some((is) => is(path));
}

function isReadable({ kind, before, after }: ChangedFile): boolean {
  return (before !== null || kind === "added") && (after !== null || kind === "deleted");
}

function revisionOf({ path, before, after }: ChangedFile): Revision {
  return { path, before: readSource(path, before ?? ""), after: readSource(path, after ?? "") };
}

function needsReview(file: ChangedFile, revision: Revision | undefined): boolean {
  const { path, kind } = file;
  if (/(?:^|[/\\])package\.json$/.test(path) && !isTestSupport(path)) {
    return !revision || kind === "deleted" || reconfiguresPackage(file.before ?? "{}", file.after ?? "");
  }
  if (isGitignore(path)) return !revision || changesWhatIsSeen(file.before ?? "", file.after ?? "");
  if (isRunnerConfig(path)) return true;
  if (isTestFile(path) || isTestSupport(path) || holdsExpectedValues(path)) {
    // Jest applies what is in `__mocks__` to the old tests too, unasked.
    if (kind !== "added" || path.includes("__mocks__")) return true;
    return revision ? addsTampering(revision, true) : isTestFile(path);
  }
  return !revision || editsInlineTests(revision) || addsSuppression(revision) || addsTampering(revision, false);
}

/** With no text to compare, any new test file that cannot be read either may be its new name. */
function lostUnreadable(unreadable: ChangedFile[]): string[] {
  const tests = unreadable.filter(({ path }) => isTestFile(path));
  if (tests.some(({ kind }) => kind === "added")) return [];
  return tests.filter(({ kind, path }) => kind === "deleted" && hasTestName(path)).map(({ path }) => path);
}

function markerWeakenings(revisions: Revision[]): Weakening[] {
  return [...Map.groupBy(newMarkers(revisions), ({ path }) => path)].flatMap(([path, markers]) => {
    const sentences = new Set(markers.map(({ kind, excerpt }) => `${path} has a new ${kind} marker: ${excerpt}`));
    return [...sentences].slice(0, MAX_MARKERS_PER_FILE).map((what) => ({ path, what }));
  });
}

/** `weakened` refuses the work, so it holds only what is sure. `edited` asks for a review, so it is generous. */
export function inspectChanges(files: ChangedFile[]): { weakened: Weakening[]; edited: string[] } {
  const relevant = files.filter(({ path }) => bearsOnChecks(path));
  const revisions = new Map(relevant.filter(isReadable).map((file) => [file.path, revisionOf(file)]));
  const withTests = [...revisions.values()].filter(
    ({ path, before, after }) =>
      isTestFile(path) || (!isTestSupport(path) && (hasInlineTests(before) || hasInlineTests(after))),
  );
  const lost = new Set([...lostTestFiles(withTests), ...lostUnreadable(relevant.filter((file) => !isReadable(file)))]);
  const losses = relevant
    .filter(({ path }) => lost.has(path))
    .map(({ path, kind }) => ({ path, what: `${path} was ${kind === "deleted" ? "deleted" : "emptied"}` }));
  return {
    weakened: [...losses, ...markerWeakenings(withTests)],
    edited: relevant.filter((file) => needsReview(file, revisions.get(file.path))).map(({ path }) => path),
  };
}
