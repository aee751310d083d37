export interface SnapshotId {
  tree: string;
  /** When it was taken, which also names the store that holds it. */
  time: number;
}

export const formatId = ({ tree, time }: SnapshotId): string => `${tree}@${time}`;

export function parseId(id: string): SnapshotId | undefined {
  const [, tree, time] = /^([0-9a-f]{40}|[0-9a-f]{64})@(\d+)$/.exec(id) ?? [];
  return tree ? { tree, time: Number(time) } : undefined;
}

/** The hash that names a snapshot's objects. */
export const formatOf = ({ tree }: SnapshotId): string => (tree.length === 64 ? "sha256" : "sha1");

export function holdSameFiles(a: string, b: string): boolean {
  const tree = parseId(a)?.tree;
  return tree !== undefined && tree === parseId(b)?.tree;
}
