// Finds the skip, todo and only markers that a change adds.

import { type Declaration, declarationsIn } from "./declarations.ts";
import { RUNNERS } from "./runners.ts";
import type { Revision, Source } from "./source.ts";
import { surplus } from "./tally.ts";

export interface Marker {
  path: string;
  kind: "skip" | "todo" | "only";
  /** Undefined when it holds for the whole file. */
  test: Declaration | undefined;
  excerpt: string;
}

const MAX_EXCERPT_LENGTH = 100;

function kindOf(code: string): Marker["kind"] {
  if (/\b(?:only|focus)\b|^f(?:it|describe|context|specify|example|scenario|feature)\b|^F[A-Z][a-z]+$/.test(code))
    return "only";
  return /\btodo/.test(code) ? "todo" : "skip";
}

function excerptOf(text: string, start: number, end: number, test: Declaration | undefined): string {
  const namesItsTest = test?.start === start;
  const last = Math.min(namesItsTest ? Math.max(end, test.end) : end, start + MAX_EXCERPT_LENGTH);
  const excerpt = text.slice(start, last).replace(/\s+/g, " ").trim();
  return test && !namesItsTest ? `${excerpt} (${test.name.replace(/\s+/g, " ")})` : excerpt;
}

/** One side of a change. */
interface Side {
  markers: Marker[];
  has(test: Declaration | undefined): boolean;
}

function readSide(path: string, source: Source): Side {
  const tests = declarationsIn(source);
  const markers: Marker[] = [];
  for (const { pattern, owner, view } of (source.language && RUNNERS[source.language]?.markers) ?? []) {
    let next = 0;
    for (const { 0: code, index: start } of source[view].matchAll(pattern)) {
      while ((tests[next]?.start ?? Infinity) <= start) next++;
      const test = owner === "file" ? undefined : tests[owner === "next" ? next : next - 1];
      markers.push({
        path,
        kind: kindOf(code),
        test,
        excerpt: excerptOf(source.text, start, start + code.length, test),
      });
    }
  }
  const names = new Set(tests.map(({ fullName }) => fullName));
  return { markers, has: (test) => (test ? names.has(test.fullName) : source.text !== "") };
}

const onSameTest = ({ kind, test }: Marker): string => `${kind} ${test?.fullName}`;
const onMovedTest = ({ kind, test }: Marker): string => `${kind} ${test?.name}`;
const onRenamedTest = ({ kind, path }: Marker): string => `${kind} ${path}`;

/** A marker is old if its test had it before, be it in another file or under another name. */
export function newMarkers(revisions: Revision[]): Marker[] {
  const onOldTests: Marker[][] = [];
  const arrived: Marker[][] = [];
  const departed: Marker[][] = [];
  for (const revision of revisions) {
    const before = readSide(revision.path, revision.before);
    const after = readSide(revision.path, revision.after);
    const gained = surplus(after.markers, before.markers, onSameTest);
    onOldTests.push(gained.filter(({ test }) => before.has(test)));
    arrived.push(gained.filter(({ test }) => !before.has(test)));
    departed.push(surplus(before.markers, after.markers, onSameTest).filter(({ test }) => !after.has(test)));
  }
  const notMoved = surplus(arrived.flat(), departed.flat(), onMovedTest);
  const notFound = surplus(departed.flat(), arrived.flat(), onMovedTest);
  return [...onOldTests.flat(), ...surplus(notMoved, notFound, onRenamedTest)];
}
