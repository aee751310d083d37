import { realpathSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { records } from "../git.ts";
import { type Difference, differences, treeAt } from "./differences.ts";
import { formatOf, parseId } from "./id.ts";
import { readableAmong, readTexts } from "./objects.ts";
import { Pace } from "./pace.ts";
import { Packs } from "./pack.ts";
import { prefixOf } from "./prefixes.ts";
import { gitOver, loadSnapshot, objectFoldersOf, type Snapshot, storeOf } from "./store.ts";
import { type Blob, writeTree } from "./tree.ts";

export interface FileChange {
  /** Relative to the working folder, with forward slashes. */
  path: string;
  /** A renamed file is one deleted and one added. */
  kind: "added" | "changed" | "deleted";
  /** Both are 0 for a binary, large or secret file. */
  added: number;
  deleted: number;
}

type Side = "before" | "after";

/** Its methods reject if Git fails or the comparison's signal is aborted. */
export interface Comparison {
  /** Sorted by path. */
  files: FileChange[];
  /** The text of any files, changed or not. Null for one that is absent, binary, too large or was not kept. */
  read(side: Side, paths: string[]): Promise<(string | null)[]>;
  /** A unified diff of just these files. */
  diff(paths: string[]): Promise<string>;
}

const SIDES: Side[] = ["before", "after"];
/** Borrowed content has LF where the file on disk may have CRLF, and every line would differ. */
const DIFF = ["diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-cr-at-eol"];

function kindOf({ before, after }: Difference): FileChange["kind"] {
  if (!before) return "added";
  return after ? "changed" : "deleted";
}

/** In the words that Git has for binary files. */
function withoutContent({ path, before, after }: Difference): string {
  const named = (name: string): string => (/[\p{Cc}"\\]/u.test(name) ? JSON.stringify(name) : name);
  const [a, b] = [named(`a/${path}`), named(`b/${path}`)];
  return `diff --git ${a} ${b}\nBinary files ${before ? a : "/dev/null"} and ${after ? b : "/dev/null"} differ\n`;
}

async function compare(cwd: string, snapshots: Record<Side, Snapshot>, signal: AbortSignal): Promise<Comparison> {
  const { before, after } = snapshots;
  const format = formatOf(before);
  const objectFolders = objectFoldersOf(cwd, [before, after]);
  const git = gitOver(cwd, format, objectFolders, signal);
  // Both roots hold the working folder, so the longer is the part that both snapshots have.
  const root = before.root.length > after.root.length ? before.root : after.root;
  const cwdInTree = `/${prefixOf(root, cwd)}`;

  const changed = (await differences(git, root, before, after))
    .map((difference) => ({ ...difference, path: posix.relative(cwdInTree, `/${difference.path}`) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const byPath = new Map(changed.map((difference) => [difference.path, difference]));
  const idsOf = (difference: Difference): string[] => SIDES.flatMap((side) => difference[side]?.id ?? []);
  const readable = await readableAmong(git, changed.flatMap(idsOf));
  const isReadable = (difference: Difference): boolean => idsOf(difference).every((id) => readable.has(id));

  /** Diffs two trees of just these files: a command line holds too few paths, and Git dies on missing content. */
  async function diffOf(chosen: Difference[], options: string[]): Promise<Buffer> {
    if (chosen.length === 0) return Buffer.alloc(0);
    const scratch = await mkdtemp(join(storeOf(cwd, after.time), "diff-"));
    try {
      const packs = new Packs(scratch, format);
      packs.refresh();
      const blobsOn = (side: Side): [string, Blob][] =>
        chosen.flatMap(({ path, [side]: blob }) => (blob ? [[path, blob]] : []));
      const trees = await Promise.all(SIDES.map((side) => writeTree(packs, blobsOn(side), new Pace(signal))));
      packs.flush();
      return await gitOver(cwd, format, [scratch, ...objectFolders], signal)([...DIFF, ...options, ...trees]);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  function objectName(side: Side, path: string): string | undefined {
    const difference = byPath.get(path);
    if (difference) {
      const blob = difference[side];
      return blob && readable.has(blob.id) ? blob.id : undefined;
    }
    const inTree = posix.join(`.${cwdInTree}`, path);
    // Git would stop at a path outside the tree, and reads one name a line.
    return /^\.\.?(\/|$)|[\0\r\n]/.test(inTree) ? undefined : treeAt(root, snapshots[side]) + inTree;
  }

  const counts = new Map<string, { added: number; deleted: number }>();
  for (const record of records(await diffOf(changed.filter(isReadable), ["--numstat", "-z"]))) {
    const [added, deleted, ...path] = record.split("\t");
    counts.set(path.join("\t"), { added: Number(added) || 0, deleted: Number(deleted) || 0 });
  }

  return {
    files: changed.map((difference) => {
      const { path } = difference;
      return { path, kind: kindOf(difference), added: 0, deleted: 0, ...counts.get(path) };
    }),
    read: (side, paths) =>
      readTexts(
        git,
        paths.map((path) => objectName(side, path)),
      ),
    async diff(paths) {
      const chosen = [...new Set(paths)].flatMap((path) => byPath.get(path) ?? []);
      const unreadable = chosen.filter((difference) => !isReadable(difference));
      return String(await diffOf(chosen.filter(isReadable), ["--patch"])) + unreadable.map(withoutContent).join("");
    },
  };
}

/** The net changes between two snapshots of `cwd`, committed or not. Null if they cannot be known; never rejects. */
export async function compareSnapshots(
  cwd: string,
  before: string,
  after: string,
  signal: AbortSignal,
): Promise<Comparison | null> {
  const [beforeId, afterId] = [parseId(before), parseId(after)];
  if (!beforeId || !afterId || signal.aborted) return null;
  try {
    const folder = realpathSync.native(cwd);
    const snapshots = {
      before: await loadSnapshot(folder, beforeId, signal),
      after: await loadSnapshot(folder, afterId, signal),
    };
    return await compare(folder, snapshots, signal);
  } catch {
    return null;
  }
}
