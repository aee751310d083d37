import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { DEFAULT_TURNS, type Goal, type Verdict } from "../../machines/goal/context.ts";
import { reasonOf } from "../../machines/goal/reason.ts";
import { clip, formatCost, formatDuration, formatTokens, plural } from "../../machines/rules/format.ts";
import { statusOf } from "../../machines/status.ts";
import type { World } from "../../machines/world.ts";
import { oneLine } from "../text.ts";

// A goal in plain words, for notices and print mode.

export function fileProofText({ path, digest }: NonNullable<Goal["file"]>): string {
  return `${path} must ${digest === null ? "be created" : "change"}`;
}

/** `2/20`: the turn under way while the goal is active, and the turns used once it has stopped. */
export function turnCount({ goal }: World): string {
  const { used, limits } = goal.context;
  const turn = goal.matches({ unfinished: "active" }) ? Math.min(used.turns + 1, limits.turns) : used.turns;
  return `${turn}/${limits.turns}`;
}

/** Worded apart, so that a pause in turn 2 does not read as a step back to turn 1. */
export function turnText(world: World): string {
  return world.goal.matches({ unfinished: "active" }) ? `turn ${turnCount(world)}` : `${turnCount(world)} turns`;
}

/** The limits and proofs in force. */
export function termsText({ limits, check, file, fresh }: Goal, { model }: ExtensionContext): string {
  // A router has no price of its own, but the models that it picks do.
  const unpriced = model?.cost.input === 0 && model.cost.output === 0 && model.api !== "pi-virtual";
  const bounds = [
    plural(limits.turns, "turn"),
    limits.tokens !== null && `${formatTokens(limits.tokens)} tokens`,
    limits.cost !== null &&
      `${formatCost(limits.cost)}${unpriced ? ` (never reached: Pi has no price for ${model.id}, so use --tokens)` : ""}`,
    limits.ms !== null && formatDuration(limits.ms),
  ];
  const proofs = [check && `${check.command} must pass`, file && fileProofText(file)].filter(Boolean);
  const proof = proofs.join(", and ") || "none, so its end is not checked (add one with --check)";
  return `Limits: ${bounds.filter(Boolean).join(", ")}. Proof: ${proof}.${fresh ? " It hands off when the context fills." : ""}`;
}

function usedText({ used }: Goal): string {
  return `${plural(used.turns, "turn")} · ${formatDuration(used.ms)} · ${formatCost(used.cost)}`;
}

export function changedFilesText({ count, files }: NonNullable<Verdict["changes"]>): string {
  const listed = files.map(({ path, added, deleted }) =>
    [path, added && `+${added}`, deleted && `-${deleted}`].filter(Boolean).join(" "),
  );
  return listed.join(", ") + (count > files.length ? ` and ${count - files.length} more` : "");
}

/** The changed files, then what should make the user look twice. */
function changesText({ changes, checkChanged }: Verdict): string[] {
  return [
    changes && changes.count > 0 && `Changed: ${changedFilesText(changes)}`,
    !changes && "The changed files could not be listed.",
    changes?.count === 0 && "! No files changed.",
    changes && changes.tests.length > 0 && `! Tests also changed: ${changes.tests.join(", ")}`,
    checkChanged && "! The check's own script also changed.",
  ].filter((line) => typeof line === "string");
}

export function verdictText(verdict: Verdict, output: string): string {
  return `${verdict.passed ? "✓" : "✗"} ${verdict.summary}\n${output}`.trim();
}

/** How the goal stopped, and what the user can do next. */
export function outcomeText(world: World): string {
  const goal = world.goal.context;
  const reason = reasonOf(goal);
  const lines = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join("\n");
  const failing = goal.verdict?.passed === false && `✗ ${goal.verdict.summary}`;
  switch (goal.stop?.cause) {
    case "proven":
      return lines(
        `✓ Goal verified: ${reason}`,
        goal.last?.evidence,
        usedText(goal),
        ...(goal.verdict ? changesText(goal.verdict) : []),
      );
    case "reported":
      return lines("○ Goal reported done, not checked (no check was set)", goal.last?.evidence, usedText(goal));
    case "closed":
      return lines("○ Goal closed by you, not checked", usedText(goal));
    case "question":
      return lines(`? Goal needs you: ${reason}`, "Reply to continue.");
    case "blocker":
      return lines(`■ Goal blocked: ${reason}`, usedText(goal), "/goal resume continues it.");
    default: {
      const title = goal.stop?.cause === "user" ? "‖ Goal paused by you" : `‖ Goal paused: ${reason}`;
      return lines(title, failing, usedText(goal), resumeHint(goal));
    }
  }
}

function resumeHint({ stop }: Goal): string {
  if (stop?.cause === "turn-limit") return `/goal resume adds ${DEFAULT_TURNS} turns.`;
  const option = { "token-limit": "--tokens", "cost-limit": "--cost", "time-limit": "--time" }[stop?.cause as string];
  return option ? `/goal resume ${option} with a higher total continues it.` : "/goal resume continues it.";
}

export function goalSummary(world: World): string {
  const { goal } = statusOf(world);
  if (!goal) return "none";
  const reason = goal.reason ? ` (${clip(oneLine(goal.reason), 200)})` : "";
  return `${goal.state}${reason} · ${turnText(world)} · ${clip(oneLine(goal.objective), 80)}`;
}
