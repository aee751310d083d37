import { Packs } from "./pack.ts";
import { Indexes, type Seen } from "./tracked.ts";

/** What spares the next snapshot of the same folder from reading everything again. */
interface Memory {
  packs: Packs;
  indexes: Indexes;
  seen: Map<string, Seen>;
}

/** Enough for a goal's start, a receipt's start and the latest. */
const TREES_REMEMBERED = 3;

let latest: { key: string; memory: Memory } | undefined;
const pathsByTree = new Map<string, string[]>();

export function memoryOf(store: string, root: string, format: string): Memory {
  const key = JSON.stringify([store, root, format]);
  if (latest?.key !== key) {
    latest = { key, memory: { packs: new Packs(store, format), indexes: new Indexes(), seen: new Map() } };
  }
  latest.memory.packs.refresh();
  return latest.memory;
}

export const rememberedPaths = (tree: string): string[] | undefined => pathsByTree.get(tree);

/** Forgets the tree that was remembered longest ago. */
export function rememberPaths(tree: string, paths: string[]): void {
  pathsByTree.delete(tree);
  pathsByTree.set(tree, paths);
  for (const old of [...pathsByTree.keys()].slice(0, -TREES_REMEMBERED)) pathsByTree.delete(old);
}
