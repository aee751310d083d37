import { join } from "node:path";
import { records } from "../git.ts";
import { standInId, statOf } from "./disk.ts";
import { formatOf } from "./id.ts";
import { prefixOf } from "./prefixes.ts";
import type { Snapshot, StoreGit } from "./store.ts";
import { SUBMODULE_MODE } from "./tracked.ts";
import type { Blob } from "./tree.ts";

export interface Difference {
  path: string;
  before?: Blob;
  after?: Blob;
}

const ABSENT_MODE = "000000";

/** Git's name for the part of a snapshot that is at `root`. */
export function treeAt(root: string, snapshot: Snapshot): string {
  return `${snapshot.tree}:${prefixOf(snapshot.root, root)}`;
}

function blobOf(mode = "", id = ""): Blob | undefined {
  return mode === ABSENT_MODE || mode === SUBMODULE_MODE ? undefined : { mode, id };
}

/**
 * A legacy snapshot lacks the files of nested folders, and names a large file's content differently. Such a file
 * differs without having changed, and only its change time tells.
 */
function isUntouchedSince(legacy: Snapshot, after: Snapshot, root: string, difference: Difference): boolean {
  const { path } = difference;
  const isNested = after.nested.some((prefix) => path.startsWith(prefix));
  if (!difference.after || (!difference.before && !isNested)) return false;
  const stats = statOf(join(root, path));
  return stats !== undefined && stats.ctimeMs < legacy.time;
}

/** A large file has a stand-in while it is untracked, so `git add` alone gives it another id. */
function isOnlyNewlyTracked(format: string, root: string, { path, before, after }: Difference): boolean {
  const stats = before && after && statOf(join(root, path));
  return stats !== undefined && standInId(format, stats) === before?.id;
}

/** The files below `root` that differ, by path from there. */
export async function differences(
  git: StoreGit,
  root: string,
  before: Snapshot,
  after: Snapshot,
): Promise<Difference[]> {
  if (before.tree === after.tree && !before.isLegacy && !after.isLegacy) return [];
  const trees = [treeAt(root, before), treeAt(root, after)];
  const fields = records(await git(["diff-tree", "-r", "-z", "--raw", "--no-renames", ...trees]));
  const found: Difference[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [summary = "", path = ""] = fields.slice(at, at + 2);
    const [modeBefore, modeAfter, idBefore, idAfter] = summary.slice(1).split(" ");
    const difference = { path, before: blobOf(modeBefore, idBefore), after: blobOf(modeAfter, idAfter) };
    if (difference.before || difference.after) found.push(difference);
  }
  return found.filter((difference) =>
    before.isLegacy
      ? !isUntouchedSince(before, after, root, difference)
      : !isOnlyNewlyTracked(formatOf(before), root, difference),
  );
}
