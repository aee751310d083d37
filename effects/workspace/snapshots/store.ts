import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { devNull } from "node:os";
import { delimiter, join } from "node:path";
import { projectFile } from "../../../persistence/project-store.ts";
import { openRepository, runGit } from "../git.ts";
import { formatId, type SnapshotId } from "./id.ts";

const WEEK_MS = 7 * 24 * 3600_000;
const WEEKS_KEPT = 5;

/** What a snapshot's tree does not say. Saved beside it. */
export interface Origin {
  /** The folder that the tree stands for: the working folder, or one above it. */
  root: string;
  /** The object folders of the repositories that it borrows content from. */
  lenders: string[];
  /** The folders below the root that were listed on their own, such as submodules. Each ends in a slash. */
  nested: string[];
}

export interface Snapshot extends SnapshotId, Origin {
  /** Taken by version 0.1, which saved no origin and did not look into nested folders. */
  isLegacy: boolean;
}

export type StoreGit = (args: string[], input?: string) => Promise<Buffer>;

const weekOf = (time: number): number => Math.floor(time / WEEK_MS);

/** One object folder a week, each complete in itself, so that old snapshots go by removing a folder. */
export const storeOf = (cwd: string, time: number): string => join(projectFile(cwd, "snapshots"), `${weekOf(time)}`);

export async function removeOldStores(cwd: string, time: number): Promise<void> {
  const stores = projectFile(cwd, "snapshots");
  for (const name of await readdir(stores)) {
    if (Number(name) < weekOf(time) - WEEKS_KEPT) await rm(join(stores, name), { recursive: true, force: true });
  }
}

const originFile = (cwd: string, id: SnapshotId): string => join(storeOf(cwd, id.time), `${formatId(id)}.json`);

export function saveOrigin(cwd: string, id: SnapshotId, origin: Origin): void {
  writeFileSync(originFile(cwd, id), JSON.stringify(origin), { mode: 0o600 });
}

export async function loadSnapshot(cwd: string, id: SnapshotId, signal: AbortSignal): Promise<Snapshot> {
  const file = originFile(cwd, id);
  if (existsSync(file)) return { ...(JSON.parse(readFileSync(file, "utf8")) as Origin), ...id, isLegacy: false };
  const { root, objects } = await openRepository(cwd, signal);
  return { ...id, root: join(root), lenders: [objects], nested: [], isLegacy: true };
}

/** A repository with nothing in it, in which Git reads none of the project's configuration. */
export function emptyRepository(cwd: string, format: string): string {
  const folder = join(projectFile(cwd, "snapshots"), `empty-${format}`);
  // Git takes a folder for a repository once it has a HEAD.
  const head = join(folder, "HEAD");
  if (existsSync(head)) return folder;
  for (const name of ["objects", "refs"]) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
  const config = `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`;
  writeFileSync(join(folder, "config"), config);
  writeFileSync(head, "ref: refs/heads/main\n");
  return folder;
}

/** Where the trees and content of these snapshots are. */
export function objectFoldersOf(cwd: string, snapshots: Snapshot[]): string[] {
  return [...new Set(snapshots.flatMap(({ time, lenders }) => [storeOf(cwd, time), ...lenders]))];
}

/** A Git that reads these object folders, and knows nothing else. */
export function gitOver(cwd: string, format: string, objectFolders: string[], signal: AbortSignal): StoreGit {
  const repository = emptyRepository(cwd, format);
  const quoted = objectFolders.map((folder) => JSON.stringify(folder));
  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter) };
  const plain = ["--bare", "-c", `core.attributesFile=${devNull}`, "-c", "core.quotePath=false"];
  return (args, input) => runGit(repository, [...plain, ...args], { env, input, signal });
}
