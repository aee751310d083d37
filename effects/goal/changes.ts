import { lstat, readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Goal, Verdict } from "../../machines/goal/context.ts";
import { isTestFile } from "../../machines/rules/proof-binding.ts";
import { changesSince, type FileChange, snapshotWorkspace } from "../../persistence/changes.ts";

const LISTED_FILES = 20;
const MOST_FILES_WALKED = 20_000;
const NOT_SOURCE = /^(?:\..+|node_modules|__pycache__|venv|target)$/;

/** A Git snapshot, or outside Git just the time. */
export async function baselineOf(ctx: ExtensionContext): Promise<string> {
  const now = Date.now();
  return (await snapshotWorkspace(ctx.cwd, ctx.isProjectTrusted())) ?? String(now);
}

/** By change time, without line counts. A folder stands for the files deleted from it. */
async function touchedSince(cwd: string, time: number): Promise<FileChange[] | null> {
  const folders = ["."];
  const touched: string[] = [];
  let walked = 0;
  const isTouched = async (path: string): Promise<boolean> => (await lstat(join(cwd, path))).ctimeMs > time;
  for (const folder of folders) {
    const entries = await readdir(join(cwd, folder), { withFileTypes: true });
    walked += entries.length;
    if (walked > MOST_FILES_WALKED) return null;
    const paths = entries.map(({ name }) => posix.join(folder, name));
    const flags = await Promise.all(paths.map(isTouched));
    for (const [index, entry] of entries.entries()) {
      const path = paths[index] ?? "";
      if (!entry.isDirectory()) touched.push(...(flags[index] ? [path] : []));
      else if (!NOT_SOURCE.test(entry.name)) folders.push(path);
    }
    if (!flags.includes(true) && (await isTouched(folder))) touched.push(`${folder}/`);
  }
  return touched.sort().map((path) => ({ path, added: 0, deleted: 0 }));
}

export async function changesOf({ baseline }: Goal, ctx: ExtensionContext): Promise<Verdict["changes"]> {
  const files = /^\d+$/.test(baseline ?? "")
    ? await touchedSince(ctx.cwd, Number(baseline)).catch(() => null)
    : await changesSince(ctx.cwd, baseline, ctx.isProjectTrusted());
  if (!files) return null;
  const tests = files.map(({ path }) => path).filter(isTestFile);
  return { count: files.length, files: files.slice(0, LISTED_FILES), tests: tests.slice(0, LISTED_FILES) };
}
