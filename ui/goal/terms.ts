import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Check, type CheckRun, nameOf } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { clip, formatCost, formatDuration, formatTokens, plural } from "../../machines/rules/format.ts";

// What bounds a goal and what will prove it, in plain words.

const WIDEST_COLUMN = 30;

export function markOf(run: CheckRun | null): string {
  return run === null ? "○" : run.outcome === "passed" ? "✓" : "✗";
}

export function fileProofText({ path, digest }: NonNullable<Goal["file"]>): string {
  return `${path} must ${digest === null ? "be created" : "change"}`;
}

function limitsText({ limits, fresh }: Goal, { model }: ExtensionContext): string {
  // A router has no price of its own, but the models that it picks do.
  const unpriced = model?.cost.input === 0 && model.cost.output === 0 && model.api !== "pi-virtual";
  const bounds = [
    plural(limits.turns, "turn"),
    limits.tokens !== null && `${formatTokens(limits.tokens)} tokens`,
    limits.cost !== null &&
      `${formatCost(limits.cost)}${unpriced ? ` (never reached: Pi has no price for ${model.id}, so use --tokens)` : ""}`,
    limits.ms !== null && formatDuration(limits.ms),
  ];
  return `at most ${bounds.filter(Boolean).join(" or ")}${fresh ? " · hands off when the context fills" : ""}`;
}

/** As in "2 of 157 fail". Undefined if the runner named no failure. */
export function failedCount({ tests }: CheckRun): string | undefined {
  if (!tests?.failed) return undefined;
  return `${tests.failed} of ${plural(tests.ran, tests.unit ?? "test")} ${tests.failed === 1 ? "fails" : "fail"}`;
}

function outlook({ now }: Check, justRan: boolean): string {
  if (!now) return "must pass";
  if (now.outcome === "cannot-run") return `cannot run: ${clip(now.failure.split("\n")[0] || now.ending, 160)}`;
  if (now.outcome === "timed-out") return `${now.ending}; must pass`;
  if (!justRan) return `${now.outcome} when last run; must pass`;
  if (now.outcome === "failed") return `${failedCount(now) ?? "fails"} now; must pass`;
  return now.tests?.ran === 0 ? "already passes, on no tests; must run some" : "already passes; must stay so";
}

/** A line for each proof, and for what looked like one and was not bound. */
function proofsText({ checks, file, unbound, review, testsMayChange }: Goal, justRan: boolean): string {
  const judge = review === "never" ? "nothing will check it" : "a reviewer will judge it";
  const rows = [
    ...checks.map((check) => [`${markOf(check.now)} ${nameOf(check.command)}`, outlook(check, justRan)]),
    ...(checks.length === 0 ? [["no check", `${judge}; add one with /goal resume --check`]] : []),
    ...(file ? [["file", fileProofText(file)]] : []),
    ...unbound.map((words) => ["not bound", `"${words}": ${judge}`]),
    ...(testsMayChange ? [["tests", `may change; if they do, ${judge}`]] : []),
  ];
  const column = Math.min(WIDEST_COLUMN, Math.max(...rows.map(([label = ""]) => label.length)));
  return rows.map(([label = "", text]) => `  ${label.padEnd(column)}   ${text}`).join("\n");
}

/** Without `justRan`, a check's result may be older than the files. */
export function termsText(heading: string, goal: Goal, ctx: ExtensionContext, justRan = false): string {
  return `${heading} · ${limitsText(goal, ctx)}\n${proofsText(goal, justRan)}`;
}
