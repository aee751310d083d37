import { clip } from "../format.ts";
import type { Failure } from "./failure.ts";
import { indentOf } from "./sections.ts";

export const MAX_LENGTH = 3000;
const IN_FULL = { failures: 5, length: 2200 };
const MESSAGE = { lines: 14, length: 1200, lineLength: 240 };
const MAX_NAME = 200;
const ROOM_FOR_LAST_LINE = 30;
const DIFF_LINE = /^\s*[-+]/;

/** The first few failures in full, then names, then how many are left. */
export function listFailures(all: Failure[]): string {
  // Jest, for one, prints its failures again at the end.
  const failures = [
    ...new Map(all.map((failure) => [[titleOf(failure), failure.message[0]].join(), failure])).values(),
  ];
  const entries: string[] = [];
  let length = 0;
  let inFull = true;
  for (const failure of failures) {
    const title = titleOf(failure);
    const full: string = inFull ? [title, ...messageOf(failure)].join("\n") : title;
    inFull &&= entries.length < IN_FULL.failures && length + full.length <= IN_FULL.length;
    const entry = inFull ? full : title;
    length += entry.length + 1;
    if (length > MAX_LENGTH - ROOM_FOR_LAST_LINE) break;
    entries.push(entry);
  }
  if (entries.length < failures.length) entries.push(`and ${failures.length - entries.length} more`);
  return entries.join("\n");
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
