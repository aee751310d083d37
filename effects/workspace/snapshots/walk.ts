import { type Dirent, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keepWithin, MOST_UNTRACKED_FILES } from "./limits.ts";
import type { Pace } from "./pace.ts";

const MOST_IGNORED_LEVELS = 3;
const MOST_IGNORED_FOLDERS = 500;

type IsLeftOut = (folder: string) => boolean;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/**
 * The files below a folder, and its nested repositories with a slash at the end, as `git ls-files --others` has them.
 * Nothing if there is a `.gitignore`, which only Git reads as Git does.
 */
export async function walk(top: string, isLeftOut: IsLeftOut, pace: Pace): Promise<string[] | undefined> {
  const paths: string[] = [];
  const prefixes = [""];
  for (const prefix of prefixes) {
    if (pace.isDue) await pace.pause();
    const entries = entriesOf(join(top, prefix));
    if (prefix !== "" && entries.some(({ name }) => name === ".git")) {
      paths.push(prefix);
      continue;
    }
    for (const entry of entries) {
      if (entry.name === ".gitignore") return undefined;
      const path = prefix + entry.name;
      if (!entry.isDirectory()) paths.push(path);
      else if (!isLeftOut(join(top, path))) prefixes.push(`${path}/`);
    }
    keepWithin(MOST_UNTRACKED_FILES, paths.length + prefixes.length);
  }
  return paths;
}

function isLinkedWorktree(folder: string, entries: Dirent[]): boolean {
  const isPointer = entries.some((entry) => entry.name === ".git" && entry.isFile());
  return isPointer && /\/worktrees\/[^/]+$/.test(readFileSync(join(folder, ".git"), "utf8"));
}

/** The repositories near the top of ignored folders. Not linked work trees, which hold somebody else's task. */
export function repositoriesIn(top: string, ignored: string[], isLeftOut: IsLeftOut): string[] {
  const found: string[] = [];
  const queue = ignored.map((prefix) => ({ prefix, level: 0 }));
  for (const { prefix, level } of queue) {
    const folder = join(top, prefix.slice(0, -1));
    if (isLeftOut(folder)) continue;
    const entries = entriesOf(folder);
    if (existsSync(join(folder, ".git"))) {
      if (!isLinkedWorktree(folder, entries)) found.push(prefix);
    } else if (level < MOST_IGNORED_LEVELS) {
      const room = Math.max(0, ignored.length + MOST_IGNORED_FOLDERS - queue.length);
      const below = entries.filter((entry) => entry.isDirectory()).slice(0, room);
      queue.push(...below.map(({ name }) => ({ prefix: `${prefix}${name}/`, level: level + 1 })));
    }
  }
  return found;
}
