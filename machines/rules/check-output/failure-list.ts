import { clip } from "../format.ts";
import type { Failure } from "./failure.ts";
import { joinWithinLimit } from "./length-limit.ts";
import { indentOf } from "./sections.ts";

const IN_FULL = { failures: 5, length: 2200 };
const MESSAGE = { lines: 14, length: 1200, lineLength: 240 };
const MAX_NAME = 200;
const DIFF_LINE = /^\s*[-+]/;

/** The first few failures in full, then names, then how many are left. */
export function listFailures(all: Failure[]): string {
  // Jest, for one, prints its failures again at the end.
  const distinct = new Map(all.map((failure) => [`${titleOf(failure)}\n${failure.message.join()}`, failure]));
  const failures = [...distinct.values()];
  const inFull: string[] = [];
  for (const failure of failures.slice(0, IN_FULL.failures)) {
    const entry = [titleOf(failure), ...messageOf(failure)].join("\n");
    if (inFull.join("\n").length + entry.length > IN_FULL.length) break;
    inFull.push(entry);
  }
  return joinWithinLimit([...inFull, ...failures.slice(inFull.length).map(titleOf)]);
}

function titleOf({ name, place }: Failure): string {
  return `✖ ${clip(name, MAX_NAME)}${place ? ` (${place})` : ""}`;
}

function messageOf({ message }: Failure): string[] {
  const lines = message.filter((line) => line.trim() !== "");
  // The start of a long diff is mostly lines that are equal.
  const isLongDiff = lines.length > MESSAGE.lines && lines.some((line) => DIFF_LINE.test(line));
  const telling = isLongDiff ? lines.filter((line, index) => index < 2 || DIFF_LINE.test(line)) : lines;
  const margin = indentOf(lines[0] ?? "");
  const shown: string[] = [];
  let length = 0;
  for (const line of telling.slice(0, MESSAGE.lines)) {
    const text = `  ${clip(line.slice(Math.min(margin, indentOf(line))), MESSAGE.lineLength)}`;
    length += text.length;
    if (length > MESSAGE.length) break;
    shown.push(text);
  }
  return shown.length < lines.length ? [...shown, "  …"] : shown;
}
