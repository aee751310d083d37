import type { Check, CheckRun } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { doubtsOf, warningsOf } from "../../machines/goal/judgement.ts";
import { bullets, firstFew } from "../../machines/rules/format.ts";
import { redactSecrets } from "../../machines/rules/secrets.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { diffOf, isWithheld, sinceStart, snapshotFor } from "../goal/changes.ts";

// All that the reviewer is told. None of the worker's conversation is in it, so it cannot be talked round.

const LISTED_FILES = 300;
const MOST_DIFFED = 1000;

function runText(run: CheckRun | null): string {
  if (!run) return "not run";
  const counted = run.tests ? ` (${run.tests.ran} ran, ${run.tests.failed} failed)` : "";
  return `${run.ending}${counted}\n${redactSecrets(run.failure)}`.trim();
}

function checkText({ command, source, before, now }: Check): string {
  const first = source === "model" ? "When the worker added it" : "Before";
  return `$ ${command}\n${first}: ${runText(before)}\nNow: ${runText(now)}`;
}

async function changesText(app: App, goal: Goal, cwd: string, length: number, signal: AbortSignal): Promise<string> {
  const comparison = await sinceStart(goal, await snapshotFor(goal, cwd, signal), cwd, signal);
  if (!comparison) return modelText("review#no-diff");
  const { files } = comparison;
  if (files.length === 0) return modelText("review#no-changes");
  const listed = files.map(({ path, kind, added, deleted }, index) => {
    // The rest are only counted, so the guard need not judge them.
    const withheld = index < LISTED_FILES && isWithheld(app, path, cwd);
    return `${path}: ${kind}, ${withheld ? modelText("review#withheld") : `+${added} -${deleted}`}`;
  });
  // What was there before says more about the work than a flood of new files does.
  const { added = [], other = [] } = Object.groupBy(files, ({ kind }) => (kind === "added" ? kind : "other"));
  const paths = [...other, ...added].slice(0, MOST_DIFFED).map(({ path }) => path);
  const diff = await diffOf(app, comparison, paths, cwd, length);
  return modelText("review#diff", { files: firstFew(listed, LISTED_FILES).join("\n"), diff });
}

export async function dossierOf(
  app: App,
  goal: Goal,
  cwd: string,
  diffLength: number,
  signal: AbortSignal,
): Promise<string> {
  const { objective, documents, notes, plan, checks, unbound, testsMayChange, gaps, last } = goal;
  const warnings = warningsOf(goal);
  return [
    modelText("review#objective", { objective }),
    ...documents.map(({ path, content }) => modelText("goal#document", { path, document: content })),
    notes.length > 0 && modelText("review#notes", { notes: bullets(notes.map(({ text }) => text)) }),
    plan && modelText("review#plan", { plan: plan.content }),
    checks.length > 0 && modelText("review#checks", { checks: checks.map(checkText).join("\n\n") }),
    unbound.length > 0 && modelText("review#unbound", { unbound: bullets(unbound) }),
    modelText("review#doubts", { doubts: doubtsOf(goal).join("; ") }),
    gaps.length > 0 && modelText("review#earlier-gaps", { gaps: bullets(gaps) }),
    warnings.length > 0 && modelText("review#warnings", { warnings: bullets(warnings) }),
    testsMayChange && modelText("review#tests-may-change"),
    await changesText(app, goal, cwd, diffLength, signal),
    modelText("review#answer", { answer: last?.evidence ?? "" }),
  ]
    .filter(Boolean)
    .join("\n\n");
}
