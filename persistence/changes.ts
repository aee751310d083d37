import { existsSync } from "node:fs";
import { cp, lstat, mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { type Git, openRepository, type Repository } from "./git.ts";
import { projectFile } from "./project-store.ts";

// A snapshot is a Git tree built with a copy of the index and written to an object folder of our own,
// so the user's repository is only ever read.

export interface FileChange {
  /** Relative to the working folder, with forward slashes. */
  path: string;
  /** Both are 0 for a binary or very large file. */
  added: number;
  deleted: number;
}

const WEEK_MS = 7 * 24 * 3600_000;
const WEEKS_KEPT = 5;
const MOST_DIRTY_FILES = 10_000;
/** A larger file is not copied; its change time tells whether it changed. */
const LARGE_BYTES = 2 << 20;

/**
 * The state of the work tree as one short string, good for a month and across restarts. Null if the project is not
 * trusted, is not in Git, or takes too long. Never rejects: start it beside a request and await it before a tool runs.
 */
export async function snapshotWorkspace(cwd: string, trusted: boolean, timeoutMs = 3000): Promise<string | null> {
  if (!trusted) return null;
  try {
    const time = Date.now();
    const repository = await openRepository(cwd, AbortSignal.timeout(timeoutMs));
    const { tree } = await writeTree(repository, await openStore(cwd, time));
    return `${tree}@${time}`;
  } catch {
    return null;
  }
}

/** The net changes since `baseline`, committed or not, sorted by path. Null where they cannot be known. Never rejects. */
export async function changesSince(
  cwd: string,
  baseline: string | null,
  trusted: boolean,
  timeoutMs = 3000,
): Promise<FileChange[] | null> {
  const [, before, time] = /^([0-9a-f]{40,64})@(\d+)$/.exec(baseline ?? "") ?? [];
  if (!trusted || !before) return null;
  try {
    const repository = await openRepository(cwd, AbortSignal.timeout(timeoutMs));
    const { root, prefix } = repository;
    const { tree, large, git } = await writeTree(repository, await openStore(cwd, Number(time)));
    const diff = async (...options: string[]): Promise<string[]> =>
      records(await git(["diff-tree", "-r", "-z", "--no-renames", "--no-textconv", ...options, before, tree]));
    const [counts, gone] = await Promise.all([diff("--numstat"), diff("--name-only", "--diff-filter=D")]);

    const changes = new Map<string, { added: number; deleted: number }>();
    for (const record of counts) {
      const [added, deleted, ...path] = record.split("\t");
      changes.set(path.join("\t"), { added: Number(added) || 0, deleted: Number(deleted) || 0 });
    }
    for (const [path, changedAt] of await largeFiles(root, [...changes.keys(), ...large])) {
      if (changedAt < Number(time)) changes.delete(path);
      else if (!changes.has(path)) changes.set(path, { added: 0, deleted: 0 });
    }
    // A file that is now ignored has left the tree, but nobody deleted it.
    for (const path of gone) if ((await statOf(root, path))?.isFile()) changes.delete(path);
    return [...changes]
      .map(([path, lines]) => ({ path: posix.relative(`/${prefix}`, `/${path}`), ...lines }))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  } catch {
    return null;
  }
}

function records(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

function statOf(root: string, path: string) {
  return lstat(join(root, path)).catch(() => undefined);
}

/** Each large file among `paths`, with its change time. */
async function largeFiles(root: string, paths: string[]): Promise<Map<string, number>> {
  const large = new Map<string, number>();
  await Promise.all(
    paths.map(async (path) => {
      const stats = await statOf(root, path);
      if (stats?.isFile() && stats.size > LARGE_BYTES) large.set(path, Math.floor(stats.ctimeMs));
    }),
  );
  return large;
}

/** One object folder a week, so that old snapshots go by removing a folder. */
async function openStore(cwd: string, time: number): Promise<string> {
  const stores = projectFile(cwd, "snapshots");
  const week = Math.floor(time / WEEK_MS);
  const store = join(stores, String(week));
  await mkdir(store, { recursive: true, mode: 0o700 });
  for (const name of await readdir(stores)) {
    if (Number(name) < week - WEEKS_KEPT) await rm(join(stores, name), { recursive: true, force: true });
  }
  return store;
}

async function writeTree(repository: Repository, store: string): Promise<{ tree: string; large: string[]; git: Git }> {
  const scratch = await mkdtemp(join(store, "index-"));
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: store,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objects),
  };
  const git: Git = (args, options) => repository.git(args, { ...options, env });
  try {
    // Git compares the index's own time with its entries' to catch edits made within one clock tick.
    if (existsSync(repository.index)) await cp(repository.index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    // Not `git add`, which would run `git status` in each submodule under that submodule's configuration.
    const listed = records(await git(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]));
    const dirty = [...new Set(listed)].filter((path) => !path.endsWith("/"));
    if (dirty.length > MOST_DIRTY_FILES) throw new Error("Too many files to copy.");
    const large = await largeFiles(repository.root, dirty);
    // Tracked paths come last in the list, and must go first when a folder has taken a file's place.
    const small = dirty.filter((path) => !large.has(path)).reverse();
    if (small.length > 0) {
      await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input: small.join("\0") });
    }
    if (large.size > 0) {
      const standIn = (await git(["hash-object", "-w", "--stdin"], { input: "\0" })).trim();
      const input = [...large.keys()].map((path) => `100644 ${standIn}\t${path}\0`).join("");
      await git(["update-index", "-z", "--index-info"], { input });
    }
    return { tree: (await git(["write-tree", "--missing-ok"])).trim(), large: [...large.keys()], git };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
