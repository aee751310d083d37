import { realpathSync } from "node:fs";
import { records } from "../git.ts";
import { keepContents } from "./contents.ts";
import { formatId, formatOf, parseId } from "./id.ts";
import { MOST_MS } from "./limits.ts";
import { listFiles } from "./listing.ts";
import { memoryOf, rememberedPaths, rememberPaths } from "./memory.ts";
import { Pace } from "./pace.ts";
import { scopeOf } from "./scope.ts";
import {
  gitOver,
  loadSnapshot,
  objectFoldersOf,
  removeOldStores,
  type Snapshot,
  saveOrigin,
  storeOf,
} from "./store.ts";
import { writeTree } from "./tree.ts";

/** Nothing for one that is gone: there is no comparing with it, but later snapshots can still be compared. */
async function earlierSnapshot(
  cwd: string,
  since: string,
  signal: AbortSignal,
): Promise<(Snapshot & { paths: string[] }) | undefined> {
  const id = parseId(since);
  if (!id) return undefined;
  try {
    const snapshot = await loadSnapshot(cwd, id, signal);
    const git = gitOver(cwd, formatOf(id), objectFoldersOf(cwd, [snapshot]), signal);
    const paths = rememberedPaths(id.tree) ?? records(await git(["ls-tree", "-r", "-z", "--name-only", id.tree]));
    rememberPaths(id.tree, paths);
    return { ...snapshot, paths };
  } catch {
    return undefined;
  }
}

async function take(cwd: string, since: string, signal: AbortSignal): Promise<string> {
  const time = Date.now();
  const pace = new Pace(signal);
  const earlier = await earlierSnapshot(cwd, since, signal);
  signal.throwIfAborted();
  const scope = await scopeOf(cwd, earlier?.root, signal);
  const format = earlier ? formatOf(earlier) : (scope.repository?.format ?? "sha1");
  const { packs, indexes, seen } = memoryOf(storeOf(cwd, time), scope.root, format);
  await removeOldStores(cwd, time);

  const { files, lenders, nested } = await listFiles(scope, { cwd, format, indexes, pace });
  for (const path of earlier?.paths ?? []) if (!files.has(path)) files.set(path, undefined);
  const blobs = await keepContents(scope.root, files, { packs, seen, pace });
  const id = { tree: await writeTree(packs, blobs, pace), time };
  const paths = blobs.map(([path]) => path);
  rememberPaths(id.tree, paths);
  packs.flush();
  saveOrigin(cwd, id, { root: scope.root, lenders, nested });
  return formatId(id);
}

/**
 * The state of the workspace as a short id, good for a month and across restarts. Null if it cannot be taken; never
 * rejects. The files of the snapshot `since` stay in view, even if they have become ignored.
 */
export async function takeSnapshot(cwd: string, signal: AbortSignal, since?: string): Promise<string | null> {
  try {
    return await take(realpathSync.native(cwd), since ?? "", AbortSignal.any([signal, AbortSignal.timeout(MOST_MS)]));
  } catch {
    return null;
  }
}
