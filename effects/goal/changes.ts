import type { Changes } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { clip } from "../../machines/rules/format.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { judgeCall } from "../guard/judge.ts";
import { type Comparison, compareSnapshots, takeSnapshot } from "../workspace/snapshots/index.ts";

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

export function listChanges({ files }: Comparison): Changes {
  const listed = files.slice(0, LISTED_FILES).map(({ path, added, deleted }) => ({ path, added, deleted }));
  return { count: files.length, files: listed };
}

export async function changesOf(goal: Goal, cwd: string, signal: AbortSignal): Promise<Changes | null> {
  const comparison = await sinceStart(goal, await snapshotFor(goal, cwd, signal), cwd, signal);
  return comparison && listChanges(comparison);
}

/** The diff of these files in at most `length` characters, without those that the guard keeps from the model. */
export async function diffOf(
  { settings }: App,
  comparison: Comparison,
  paths: string[],
  cwd: string,
  length: number,
): Promise<string> {
  const { guard } = settings.current;
  const readable = paths.filter(
    (path) => !guard.enabled || judgeCall("read", { path }, cwd, guard).verdict === "allow",
  );
  const whole = await comparison.diff(readable);
  if (whole.length <= length) return whole.trimEnd();

  // The smallest first, so that a lock file cannot crowd out the rest.
  const parts = whole.split(/^(?=diff --git )/m).sort((a, b) => a.length - b.length);
  let diff = "";
  for (const [index, part] of parts.entries()) {
    const share = Math.max(LEAST_SHARE, Math.floor((length - diff.length) / (parts.length - index)));
    diff += part.length <= share ? part : `${clip(part, share)}\n${modelText("review#cut")}\n`;
    if (diff.length >= length) break;
  }
  return diff.trimEnd();
}
