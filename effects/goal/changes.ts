import type { Changes } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { isByproduct } from "../../machines/rules/byproducts.ts";
import { clip } from "../../machines/rules/format.ts";
import { redactSecrets } from "../../machines/rules/secrets.ts";
import type { ChangedFile } from "../../machines/rules/weakening/index.ts";
import { hasSubstance } from "../../machines/rules/weakening/substance.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { judgeCall } from "../guard/judge.ts";
import {
  type Comparison,
  compareSnapshots,
  type FileChange,
  holdSameFiles,
  takeSnapshot,
} from "../workspace/snapshots/index.ts";

// What a goal has changed since its start.

const SNAPSHOT_MS = 60_000;
const LISTED_FILES = 200;
/** However many files share a diff, each may have this much. */
const LEAST_SHARE = 2000;

export function snapshotFor({ baseline }: Goal, cwd: string, signal: AbortSignal): Promise<string | null> {
  return takeSnapshot(
    cwd,
    AbortSignal.any([signal, AbortSignal.timeout(SNAPSHOT_MS)]),
    baseline?.snapshot ?? undefined,
  );
}

export async function sinceStart(
  { baseline }: Goal,
  snapshot: string | null,
  cwd: string,
  signal: AbortSignal,
): Promise<Comparison | null> {
  return baseline?.snapshot && snapshot ? compareSnapshots(cwd, baseline.snapshot, snapshot, signal) : null;
}

/** Without logs and reports, unless the goal is to write one. */
function workIn(comparison: Comparison | null, { file }: Goal): Comparison | null {
  const isWork = ({ path }: FileChange): boolean => path === file?.path || !isByproduct(path);
  return comparison && { ...comparison, files: comparison.files.filter(isWork) };
}

export async function workSinceStart(
  goal: Goal,
  snapshot: string | null,
  cwd: string,
  signal: AbortSignal,
): Promise<Comparison | null> {
  return workIn(await sinceStart(goal, snapshot, cwd, signal), goal);
}

export async function isUneditedSinceChecks(
  goal: Goal,
  snapshot: string | null,
  cwd: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { checkedOn } = goal;
  if (snapshot === null || checkedOn === null) return false;
  if (holdSameFiles(snapshot, checkedOn)) return true;
  return workIn(await compareSnapshots(cwd, checkedOn, snapshot, signal), goal)?.files.length === 0;
}

export async function readChanges(comparison: Comparison, files: FileChange[]): Promise<ChangedFile[]> {
  const paths = files.map(({ path }) => path);
  const [before, after] = await Promise.all([comparison.read("before", paths), comparison.read("after", paths)]);
  return files.map(({ path, kind }, index) => ({
    path,
    kind,
    before: before[index] ?? null,
    after: after[index] ?? null,
  }));
}

/** More files than are listed are not read, and count as real work. */
export async function isCosmetic(comparison: Comparison): Promise<boolean> {
  const { files } = comparison;
  if (files.length === 0 || files.length > LISTED_FILES) return false;
  return !(await readChanges(comparison, files)).some(hasSubstance);
}

export function listChanges({ files }: Comparison): Changes {
  const listed = files.slice(0, LISTED_FILES).map(({ path, added, deleted }) => ({ path, added, deleted }));
  return { count: files.length, files: listed };
}

export async function changesOf(goal: Goal, cwd: string, signal: AbortSignal): Promise<Changes | null> {
  const comparison = await workSinceStart(goal, await snapshotFor(goal, cwd, signal), cwd, signal);
  return comparison && listChanges(comparison);
}

/** Whether the guard keeps this file from a model. */
export function isWithheld({ settings }: App, path: string, cwd: string): boolean {
  const { guard } = settings.current;
  return guard.enabled && judgeCall("read", { path }, cwd, guard).verdict !== "allow";
}

/** The diff of these files in at most `length` characters, without withheld files or what looks like a credential. */
export async function diffOf(
  app: App,
  comparison: Comparison,
  paths: string[],
  cwd: string,
  length: number,
): Promise<string> {
  const readable = paths.filter((path) => !isWithheld(app, path, cwd));
  // File by file, since a private key with no end is redacted to the end of the text.
  const parts = (await comparison.diff(readable))
    .split(/^(?=diff --git )/m)
    .map((part) => redactSecrets(part).replace(/(?<!\n)$/, "\n"));
  const whole = parts.join("");
  if (whole.length <= length) return whole.trimEnd();

  // The smallest first, so that a lock file cannot crowd out the rest.
  parts.sort((a, b) => a.length - b.length);
  let diff = "";
  for (const [index, part] of parts.entries()) {
    const share = Math.max(LEAST_SHARE, Math.floor((length - diff.length) / (parts.length - index)));
    diff += part.length <= share ? part : `${clip(part, share)}\n${modelText("review#cut")}\n`;
    if (diff.length >= length) break;
  }
  return diff.trimEnd();
}
