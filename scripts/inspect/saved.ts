import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseSessionEntries, type SessionEntry } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import { isObject } from "../../persistence/files.ts";
import { replay } from "../../ui/inspector/history.ts";
import type { Source } from "../../ui/inspector/server.ts";
import { Timeline } from "../../ui/inspector/timeline.ts";

function read(path: string): string {
  try {
    // Lenient, because a crash can cut the last line inside a character.
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new Error(`${path} cannot be read: ${messageOf(error)}.`);
  }
}

/** A session file's last branch. Not through Pi's `SessionManager`, which may rewrite a file that it opens. */
export function savedSession(path: string): Source {
  const [header, ...rest] = parseSessionEntries(read(path)).filter((entry) => isObject(entry));
  if (header?.type !== "session") throw new Error(`${path} is not a Pi session file. /session in Pi names one.`);
  const entries = rest as SessionEntry[];
  const timeline = new Timeline();
  replay(timeline, entries, entries.at(-1)?.id ?? null);
  return { mode: "saved", title: basename(path), timeline };
}
