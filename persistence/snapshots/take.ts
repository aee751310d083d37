import { realpathSync } from "node:fs";
import { records } from "../git.ts";
import { keepContents } from "./contents.ts";
import { formatId, formatOf, parseId } from "./id.ts";
import { MOST_MS } from "./limits.ts";
import { listFiles } from "./listing.ts";
import { Pace } from "./pace.ts";
import { Packs } from "./pack.ts";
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
import { Indexes, type Seen } from "./tracked.ts";
import { writeTree } from "./tree.ts";

/** What spares the next snapshot into the same store from reading everything again. */
interface Memory {
  store: string;
  packs: Packs;
  indexes: Indexes;
  seen: Map<string, Seen>;
}

let memory: Memory | undefined;

function memoryOf(store: string, format: string): Memory {
  if (memory?.store !== store || memory.packs.format !== format) {
    memory = { store, packs: new Packs(store, format), indexes: new Indexes(), seen: new Map() };
  }
  memory.packs.refresh();
  return memory;
}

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
    return { ...snapshot, paths: records(await git(["ls-tree", "-r", "-z", "--name-only", id.tree])) };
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
  const { packs, indexes, seen } = memoryOf(storeOf(cwd, time), format);
  await removeOldStores(cwd, time);

  const { files, lenders, nested } = await listFiles(scope, { cwd, format, indexes, pace });
  for (const path of earlier?.paths ?? []) if (!files.has(path)) files.set(path, undefined);
  const id = { tree: writeTree(packs, await keepContents(scope.root, files, { packs, seen, pace })), time };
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
