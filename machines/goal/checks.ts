import { type Static, Type } from "typebox";
import { Amount, Nullable, OneOf } from "../context.ts";
import { clip } from "../rules/format.ts";

// A goal's checks, and what was found when they ran. These are facts; judgement.ts says what follows from them.

const CheckRun = Type.Object({
  outcome: OneOf("passed", "failed", "timed-out", "cannot-run"),
  /** As in "exited 1". */
  ending: Type.String(),
  /** Null if no known runner counted anything. */
  tests: Nullable(Type.Object({ ran: Amount, failed: Amount, unit: Type.Optional(Type.Literal("package")) })),
  /** The failing tests with their messages, and the path of the whole output. Both are empty after a pass. */
  failure: Type.String(),
  log: Type.String(),
});
export type CheckRun = Static<typeof CheckRun>;

export const Check = Type.Object({
  command: Type.String(),
  source: OneOf("option", "objective", "plan", "model"),
  /** Its first run and its latest. */
  before: Nullable(CheckRun),
  now: Nullable(CheckRun),
  /** The package scripts, make targets and files that it ran at first. */
  scripts: Type.Array(Type.Object({ name: Type.String(), path: Type.String(), digest: Type.String() })),
  /** Of all its scripts at the start of a goal from format 1. It is kept only while they may differ from it. */
  format1Digest: Type.Optional(Type.String()),
});
export type Check = Static<typeof Check>;

const Changes = Type.Object({
  count: Amount,
  /** The first of them. */
  files: Type.Array(Type.Object({ path: Type.String(), added: Amount, deleted: Amount })),
});
export type Changes = Static<typeof Changes>;

/** What one run of all the proofs found. */
export const Verdict = Type.Object({
  passed: Type.Boolean(),
  /** As in "npm test exited 1". */
  summary: Type.String(),
  /** Since the goal began; null where they cannot be listed. */
  changes: Nullable(Changes),
  /** Changes that take something away from a check, as in "a.test.js was deleted", and their diff. */
  weakened: Type.Array(Type.String()),
  diff: Type.String(),
  /** Existing tests, scripts and runner configuration that changed in any other way. */
  edited: Type.Array(Type.String()),
  /** Source files that are gone. */
  deleted: Type.Optional(Type.Array(Type.String())),
  /** Files changed, but in nothing that could mend a check. */
  cosmetic: Type.Optional(Type.Boolean()),
  /** No file has changed since the checks last ran, logs and reports aside. */
  sameFiles: Type.Boolean(),
  at: Amount,
});
export type Verdict = Static<typeof Verdict>;

/** A verdict, with each check's run and a snapshot of the files as the checks left them. */
export interface Examination {
  verdict: Verdict;
  runs: { command: string; run: CheckRun }[];
  snapshot: string | null;
}

export function newCheck(command: string, source: Check["source"]): Check {
  return { command, source, before: null, now: null, scripts: [] };
}

/** As in "npm test exited 1". */
export function summaryOf(command: string, { outcome, ending }: CheckRun): string {
  return `${nameOf(command)} ${outcome === "cannot-run" ? `cannot run (${ending})` : ending}`;
}

/** A command on one short line. */
export function nameOf(command: string): string {
  return clip(command.trim().replace(/\s*\n\s*/g, "; "), 200);
}

export function isFailure(run: CheckRun | null): run is CheckRun {
  return run !== null && run.outcome !== "passed";
}
