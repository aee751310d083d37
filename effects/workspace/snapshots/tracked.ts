import { statSync } from "node:fs";
import type { Repository } from "../git.ts";
import type { Pace } from "./pace.ts";

/** A file's content id, and how the file stood when it had that content. */
export interface Seen {
  id: string;
  ino: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

export interface Tracked {
  /** By path from the repository's root. */
  files: Map<string, Seen>;
  submodules: string[];
}

export const SUBMODULE_MODE = "160000";
const ENTRY =
  /(\d{6}) (\w+) \d\t([^\0]+)\0(?: +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*ino: (\d+)\n.*\n +size: (\d+).*\n)?/g;

const milliseconds = (seconds?: string, nanoseconds?: string): number =>
  Number(seconds) * 1000 + Number(nanoseconds) / 1e6;

/** Reads each repository's index, and again only when it has been rewritten. */
export class Indexes {
  readonly #read = new Map<string, { version: string; tracked: Tracked }>();

  async tracked(repository: Repository, pace: Pace): Promise<Tracked> {
    const tracked: Tracked = { files: new Map(), submodules: [] };
    const index = statSync(repository.index, { throwIfNoEntry: false });
    if (!index) return tracked;
    const version = `${index.ino} ${index.size} ${index.ctimeMs}`;
    const earlier = this.#read.get(repository.index);
    if (earlier?.version === version) return earlier.tracked;

    // `--debug` adds the times in nanoseconds. Git itself compares whole seconds, and none under `--assume-unchanged`.
    const listing = await repository.git(["ls-files", "-z", "--stage", "--debug"]);
    const entries = listing.matchAll(ENTRY);
    for (const [, mode, id = "", path = "", cSeconds, cNanos, mSeconds, mNanos, ino, size] of entries) {
      if (pace.isDue) await pace.pause();
      const [ctimeMs, mtimeMs] = [milliseconds(cSeconds, cNanos), milliseconds(mSeconds, mNanos)];
      const seen = { id, ino: Number(ino), size: Number(size), mtimeMs, ctimeMs };
      // A file written in the same clock tick as the index may have been written again with the same times.
      if (ctimeMs >= index.mtimeMs) seen.ctimeMs = Number.NaN;
      if (mode === SUBMODULE_MODE) tracked.submodules.push(path);
      else tracked.files.set(path, seen);
    }
    this.#read.set(repository.index, { version, tracked });
    return tracked;
  }
}
