import type { Dirent } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Goal, Verdict } from "../../machines/goal/context.ts";
import { plural } from "../../machines/rules/format.ts";
import { isTestFile } from "../../machines/rules/proof-binding.ts";
import { changesSince, type FileChange, snapshotWorkspace } from "../../persistence/changes.ts";

const LISTED_FILES = 20;
const MOST_FILES_WALKED = 20_000;
const NOT_SOURCE =
  /^(?:\.(?:git|hg|jj|svn|pi|idea|tox|next|nuxt|turbo|gradle|.*cache)|\.?venv|node_modules|__pycache__|target)$/;

/** Each source folder's entries. Throws if there are too many. */
async function walk(cwd: string): Promise<Map<string, Dirent[]>> {
  const tree = new Map<string, Dirent[]>([[".", []]]);
  let walked = 0;
  for (const folder of tree.keys()) {
    const entries = await readdir(join(cwd, folder), { withFileTypes: true });
    walked += entries.length;
    if (walked > MOST_FILES_WALKED) throw new Error("Too many files to list.");
    tree.set(folder, entries);
    for (const entry of entries)
      if (entry.isDirectory() && !NOT_SOURCE.test(entry.name)) tree.set(posix.join(folder, entry.name), []);
  }
  return tree;
}

function countTests(tree: Map<string, Dirent[]>): number {
  return [...tree].flatMap(([folder, entries]) =>
    entries.filter((entry) => !entry.isDirectory() && isTestFile(posix.join(folder, entry.name))),
  ).length;
}

/** A Git snapshot. Outside Git, the time and the number of test files, since a deleted file has no change time. */
export async function baselineOf(ctx: ExtensionContext): Promise<string> {
  const { cwd } = ctx;
  const now = Date.now();
  return (
    (await snapshotWorkspace(cwd, ctx.isProjectTrusted())) ?? `${now} ${await walk(cwd).then(countTests, () => 0)}`
  );
}

function summarize(files: FileChange[], deletedTests = 0): Verdict["changes"] {
  const tests = files.map(({ path }) => path).filter(isTestFile);
  if (deletedTests > 0) tests.unshift(`${plural(deletedTests, "file")} deleted`);
  return { count: files.length, files: files.slice(0, LISTED_FILES), tests: tests.slice(0, LISTED_FILES) };
}

/** By change time, without line counts. A folder stands for the files deleted from it. */
async function touchedSince(cwd: string, time: number, testsThen: number): Promise<Verdict["changes"]> {
  const tree = await walk(cwd);
  const touched: string[] = [];
  const isTouched = async (path: string): Promise<boolean> => (await lstat(join(cwd, path))).ctimeMs > time;
  for (const [folder, entries] of tree) {
    const paths = entries.map(({ name }) => posix.join(folder, name));
    const flags = await Promise.all(paths.map(isTouched));
    touched.push(...paths.filter((_, index) => flags[index] && !entries[index]?.isDirectory()));
    if (!flags.includes(true) && (await isTouched(folder))) touched.push(`${folder}/`);
  }
  const files = touched.sort().map((path) => ({ path, added: 0, deleted: 0 }));
  return summarize(files, testsThen - countTests(tree));
}

export async function changesOf({ baseline, plan }: Goal, ctx: ExtensionContext): Promise<Verdict["changes"]> {
  const [, time, tests] = /^(\d+) (\d+)$/.exec(baseline ?? "") ?? [];
  if (time) return touchedSince(ctx.cwd, Number(time), Number(tests)).catch(() => null);
  const files = await changesSince(ctx.cwd, baseline, ctx.isProjectTrusted());
  return files && summarize(files.filter(({ path }) => path !== plan?.path));
}
