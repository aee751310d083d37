import type { Stats } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { resolvePath, secretRule } from "../../guard/rules/paths.ts";
import { contentOf, modeOf, standInId, statOf } from "./disk.ts";
import { HUGE_BYTES, keepWithin, LARGE_BYTES, MOST_COPIED_BYTES } from "./limits.ts";
import type { Listing } from "./listing.ts";
import type { Pace } from "./pace.ts";
import { objectId, type Packs } from "./pack.ts";
import { anyFolder, parentOf } from "./prefixes.ts";
import type { Seen } from "./tracked.ts";
import type { Blob } from "./tree.ts";

interface Keeping {
  packs: Packs;
  /** The files that earlier snapshots have read, by path. */
  seen: Map<string, Seen>;
  pace: Pace;
}

interface Unread {
  path: string;
  stats: Stats;
  tracked: Seen | undefined;
  mayCopy: boolean;
}

/** The coarsest clock that a file system has. A file written more lately can change again and keep its times. */
const CLOCK_TICK_MS = 2000;

/** The change time is what counts: a program can set the modification time back. */
function idIfUnchanged({ ino, size, mtimeMs, ctimeMs }: Stats, seen: Seen | undefined): string | undefined {
  // An index has only the low 32 bits of an inode number.
  if (!seen || seen.ino >>> 0 !== ino >>> 0) return undefined;
  return seen.size === size && seen.mtimeMs === mtimeMs && seen.ctimeMs === ctimeMs ? seen.id : undefined;
}

/** Whether this is the tracked content as Git checks it out on Windows. */
function isCheckedOutWithCrlf(format: string, content: Buffer, tracked: Seen): boolean {
  if (tracked.size !== content.length || !content.includes("\r\n")) return false;
  const withLf = Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return objectId(format, "blob", withLf) === tracked.id;
}

function secretFiles(root: string): (path: string) => boolean {
  const spelled = (path: string): string => resolvePath("/", resolve(path));
  const place = { cwd: spelled(root), home: spelled(homedir()), agentDir: spelled(getAgentDir()) };
  return (path) => secretRule(`${place.cwd}/${path}`, place) !== undefined;
}

/** Returns the file's content id. A large or secret file has one too, but nothing is stored under it. */
function readAndKeep(file: string, { path, stats, tracked, mayCopy }: Unread, { packs, seen }: Keeping): string {
  const { ino, size, mtimeMs, ctimeMs } = stats;
  const isSettled = Date.now() - ctimeMs > CLOCK_TICK_MS;
  const content = contentOf(file, stats);
  if (!content) return standInId(packs.format, stats);
  const isConverted = tracked && isCheckedOutWithCrlf(packs.format, content, tracked);
  const id = isConverted ? tracked.id : objectId(packs.format, "blob", content);
  if (mayCopy && id !== tracked?.id) packs.add("blob", content, id);
  if (isSettled) seen.set(path, { id, ino, size, mtimeMs, ctimeMs });
  return id;
}

/** The listed files that exist, by path. Content that neither the store nor a repository holds is copied. */
export async function keepContents(root: string, files: Listing["files"], keeping: Keeping): Promise<[string, Blob][]> {
  const { packs, seen, pace } = keeping;
  const base = join(root, "/");
  const isSecret = secretFiles(root);
  // A link in a folder's place, or `..` in a damaged index, would lead out of the project.
  const isFolderGone = anyFolder((path) => basename(path) === ".." || !statOf(base + path)?.isDirectory());
  const blobs: [string, Blob][] = [];
  const unread: Unread[] = [];
  let bytesToCopy = 0;

  for (const [path, tracked] of files) {
    if (pace.isDue) await pace.pause();
    const stats = isFolderGone(parentOf(path)) ? undefined : statOf(base + path);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) continue;
    if (stats.size > (tracked ? HUGE_BYTES : LARGE_BYTES)) {
      blobs.push([path, { mode: modeOf(stats), id: standInId(packs.format, stats) }]);
      continue;
    }
    const known = idIfUnchanged(stats, seen.get(path)) ?? idIfUnchanged(stats, tracked);
    const isHeld = known !== undefined && (known === tracked?.id || packs.has(known));
    const mayCopy = !isHeld && stats.size <= LARGE_BYTES && (tracked !== undefined || !isSecret(path));
    if (known && !mayCopy) blobs.push([path, { mode: modeOf(stats), id: known }]);
    else unread.push({ path, stats, tracked, mayCopy });
    // A tracked file of the same size has most likely only been touched.
    if (mayCopy && stats.size !== tracked?.size) bytesToCopy += stats.size;
    keepWithin(MOST_COPIED_BYTES, bytesToCopy);
  }

  for (const file of unread) {
    if (pace.isDue) await pace.pause();
    blobs.push([file.path, { mode: modeOf(file.stats), id: readAndKeep(base + file.path, file, keeping) }]);
  }
  return blobs;
}
