import { type Changes, type Check, nameOf, summaryOf } from "../../machines/goal/checks.ts";
import { DEFAULT_TURNS, type Goal } from "../../machines/goal/context.ts";
import { doubtsOf, warningsOf, weakeningsOf } from "../../machines/goal/judgement.ts";
import { failureLines } from "../../machines/goal/refusal.ts";
import { finalAnswerOf, goalReasonOf } from "../../machines/goal/status.ts";
import { bullets, formatCost, formatDuration, plural } from "../../machines/rules/format.ts";
import { STOPS } from "../../machines/stops.ts";
import { failedCount, markOf } from "./terms.ts";

// How a goal stopped, for its card and for print mode.

const LISTED_FILES = 20;
const AT_A_CLAIM = ["refused-alike", "check-timeout", "rejected", "no-verdict"];

type Line = string | false | null | undefined;

function lines(...parts: (Line | Line[])[]): string {
  return parts.flat().filter(Boolean).join("\n");
}

function usedText({ used }: Goal): string {
  return `${plural(used.turns, "turn")} · ${formatDuration(used.ms)} · ${formatCost(used.cost)}`;
}

export function changedFilesText({ count, files }: Changes): string {
  const listed = files
    .slice(0, LISTED_FILES)
    .map(({ path, added, deleted }) =>
      [path, added && `+${added}`, deleted && `-${deleted}`].filter(Boolean).join(" "),
    );
  return listed.join(", ") + (count > listed.length ? ` and ${count - listed.length} more` : "");
}

/** As in "npm test ✗→✓ (157 → 160 tests)". */
function progressOf({ command, source, before, now }: Check): string {
  const first = before?.tests && before.tests.ran !== now?.tests?.ran ? `${before.tests.ran} → ` : "";
  const facts = [
    now?.tests && first + plural(now.tests.ran, now.tests.unit ?? "test"),
    source === "model" && "added by the model",
  ];
  const detail = facts.filter(Boolean).join(", ");
  return `${nameOf(command)} ${before ? `${markOf(before)}→` : ""}${markOf(now)}${detail && ` (${detail})`}`;
}

/** How each check stood at its latest run, with what failed. */
export function standingLines({ checks }: Goal): string[] {
  return checks.flatMap((check) => {
    const { command, now } = check;
    if (!now) return [];
    const count = failedCount(now);
    return [`${markOf(now)} ${summaryOf(command, now)}${count ? `: ${count}` : ""}`, ...failureLines([check])];
  });
}

export const warningLines = (goal: Goal): string[] => warningsOf(goal).map((warning) => `! ${warning}`);

/** What `/goal check` found. */
export function verdictText(goal: Goal): string {
  const { verdict, checks } = goal;
  const weakened = verdict?.passed ? weakeningsOf(goal).map((what) => `! ${what}`) : [];
  return lines(
    `${verdict?.passed ? "✓" : "✗"} ${verdict?.summary}`,
    failureLines(checks, Number.POSITIVE_INFINITY),
    weakened,
  );
}

function finished(title: string, goal: Goal, note?: Line): string {
  const changes = goal.verdict?.changes;
  const answer = finalAnswerOf(goal);
  return lines(
    title,
    answer && `${answer}\n`,
    [...goal.checks.map(progressOf), usedText(goal)].join(" · "),
    changes && changes.count > 0 && `Changed: ${changedFilesText(changes)}`,
    warningLines(goal),
    note,
  );
}

function resumeHint({ stop }: Goal): string {
  if (stop?.cause === "turn-limit") return `/goal resume adds ${DEFAULT_TURNS} turns.`;
  if (stop?.cause === "refused-alike") return "/goal resume continues it; with --check it replaces a wrong check.";
  if (stop?.cause === "check-timeout")
    return "Raise goal.checkTimeoutSeconds if the check is just slow. /goal resume continues it.";
  const option = stop && STOPS[stop.cause].option;
  return option ? `/goal resume ${option} with a higher total continues it.` : "/goal resume continues it.";
}

function paused(goal: Goal): string {
  const { stop, verdict, gaps } = goal;
  const titles: Record<string, string> = {
    user: "‖ Goal paused by you",
    rejected: `‖ Goal paused: the review rejected the work ${plural(goal.refusals.rejections, "time")}\n${bullets(gaps)}`,
  };
  // Anything older says nothing about the files as they are.
  const isFresh = verdict !== null && stop !== null && (verdict.at >= stop.at || AT_A_CLAIM.includes(stop.cause));
  return lines(
    titles[stop?.cause ?? ""] ?? `‖ Goal paused: ${goalReasonOf(goal)}`,
    isFresh && standingLines(goal),
    isFresh && goal.checks.length > 0 && verdict.passed && warningLines(goal),
    usedText(goal),
    resumeHint(goal),
  );
}

const ALLOW = "/goal resume --tests-may-change allows it, and a review follows.";

/** How the goal stopped, and what the user can do next. */
export function outcomeText(goal: Goal): string {
  const reason = goalReasonOf(goal);
  switch (goal.stop?.cause) {
    case "proven":
      return finished(`✓ Goal verified: ${reason}`, goal);
    case "reviewed":
      return finished("✓ Goal reviewed, no check: the review found no gaps", goal);
    case "reported":
    case "unreviewed":
      return finished(`○ Goal ${reason}`, goal, `Unverified, since ${doubtsOf(goal).join("; ")}.`);
    case "closed":
      return lines("○ Goal closed by you, not checked", usedText(goal));
    case "question":
      return lines(
        `? Goal needs you: ${reason}`,
        "Reply to continue.",
        goal.toRestore.length > 0 && !goal.testsMayChange && `If it is about changing tests: ${ALLOW}`,
      );
    case "weakened":
      return lines(
        `? Goal needs you: ${reason}`,
        // A long diff scrolls the title off the screen.
        goal.verdict?.diff && [`${goal.verdict.diff}\n`, ...goal.toRestore.map((what) => `! ${what}`)],
        "A reply sends the model back to work, and cannot allow the change.",
        ALLOW,
      );
    case "blocker":
      return lines(`■ Goal blocked: ${reason}`, usedText(goal), "/goal resume continues it.");
    default:
      return paused(goal);
  }
}
