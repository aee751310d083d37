import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { REPORT_TOOL, type ReportDetails } from "../../machines/decision.ts";
import { type Changes, nameOf } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { finalAnswerOf, goalReasonOf } from "../../machines/goal/status.ts";
import {
  bullets,
  clip,
  formatClock,
  formatCost,
  formatDuration,
  formatTokens,
  plural,
} from "../../machines/rules/format.ts";
import { newestFirst } from "../../persistence/restore.ts";
import type { Fact } from "../components/facts.ts";
import { oneLine } from "../text.ts";
import { changedFilesText, standingLines, warningLines } from "./outcome.ts";
import { fileProofText } from "./terms.ts";
import { reportText } from "./transcript.ts";

const LISTED_REPORTS = 30;
const LISTED_NOTES = 5;

function usage({ used, limits }: Goal): string {
  const of = (format: (amount: number) => string, amount: number, limit: number | null): string =>
    format(amount) + (limit === null ? "" : ` of ${format(limit)}`);
  return [
    `${used.turns}/${limits.turns} turns`,
    `${of(formatDuration, used.ms, limits.ms)} working`,
    `${of(formatTokens, used.tokens, limits.tokens)} tokens`,
    of(formatCost, used.cost, limits.cost),
    ...(used.compactions > 0 ? [plural(used.compactions, "compaction")] : []),
  ].join(" · ");
}

function proofs(goal: Goal): string {
  const { checks, file, verdict, verdicts, review } = goal;
  const bound = [...checks.map(({ command }) => nameOf(command)), ...(file ? [fileProofText(file)] : [])];
  if (bound.length === 0) return review === "never" ? "none, so the end is not checked" : "none, so a reviewer decides";
  const history = verdicts.map((passed) => (passed ? "✓" : "✗")).join(" ");
  const when = verdict
    ? `last ${formatClock(verdict.at)}`
    : checks.some(({ now }) => now)
      ? "at the start"
      : "not run yet";
  const heading = `${bound.join(" · ")}   ${history && `${history}   `}${when}`;
  const warnings = verdict?.passed && goal.stop?.cause !== "weakened" ? warningLines(goal) : [];
  return [heading, ...standingLines(goal), ...warnings].join("\n");
}

/** Only a review ticks a step. One that the model has merely moved past is "claimed". */
function checklist(goal: Goal): string {
  const { plan, step, reviewed } = goal;
  const isClaimed = finalAnswerOf(goal) !== null;
  const current = isClaimed ? Number.POSITIVE_INFINITY : Math.max(1, step);
  const mark = (number: number): string => (reviewed ? "✓" : number < current ? "○" : number === current ? "▶" : "·");
  const note = (number: number): string => (mark(number) === "○" ? " (claimed)" : "");
  return (plan?.steps ?? [])
    .map((text, index) => `${mark(index + 1)} ${index + 1} ${clip(oneLine(text), 120)}${note(index + 1)}`)
    .join("\n");
}

export function factsOf(goal: Goal, changes: Changes | null): Fact[] {
  const { stop, last, notes } = goal;
  const notesText = notes.slice(-LISTED_NOTES).map(({ at, text }) => `${formatClock(at)} ${clip(oneLine(text), 300)}`);
  const facts: Fact[] = [
    [stop?.cause === "question" ? "Question" : "Why", goalReasonOf(goal) ?? ""],
    ["Next", stop || !last ? "" : last.nextAction],
    ["Answer", finalAnswerOf(goal) ?? ""],
    ["Check", proofs(goal)],
    ["Not bound", goal.unbound.join("\n")],
    ["Gaps", stop?.cause === "rejected" ? "" : bullets(goal.gaps)],
    ["Used", usage(goal)],
    ["Plan", checklist(goal)],
    ["You said", notesText.join("\n")],
    ["Changed", changes ? changedFilesText(changes) || "nothing yet" : ""],
  ];
  return facts.filter(([, text]) => text);
}

/** The model's reports since the user last typed, oldest first, each labelled with its time and turn. */
export function recentReports(ctx: ExtensionContext): Fact[] {
  const reports: Fact[] = [];
  const answers = new Map<string, Partial<ReportDetails> | undefined>();
  for (const entry of newestFirst(ctx.sessionManager)) {
    if (entry.type !== "message") continue;
    const { message } = entry;
    if (message.role === "user" || reports.length >= LISTED_REPORTS) break;
    if (message.role === "toolResult" && message.toolName === REPORT_TOOL)
      answers.set(message.toolCallId, message.details as Partial<ReportDetails>);
    for (const call of message.role === "assistant" ? message.content : []) {
      const { turn, answer } = (call.type === "toolCall" && answers.get(call.id)) || {};
      if (call.type !== "toolCall" || !turn) continue;
      reports.unshift([
        `${formatClock(message.timestamp)} ${String(turn).padStart(2)}`,
        clip(oneLine(reportText(call.arguments, answer)), 200),
      ]);
    }
  }
  return reports;
}
