import { formatCost, formatDuration, formatTokens, plural } from "../rules/format.ts";
import type { Goal, StopCause } from "./context.ts";
import { ALIKE_REFUSALS, REJECTIONS, TIMEOUTS } from "./judgement.ts";
import { reachedLimit } from "./limits.ts";
import { IDLE_TURNS } from "./setup.ts";

const REASONS: Record<StopCause, (goal: Goal, detail: string) => string> = {
  proven: ({ verdict, reviewed }) => `${verdict?.summary}${reviewed ? ", and a review found no gaps" : ""}`,
  reviewed: () => "a review found no gaps; there was no check",
  reported: ({ checks }) => `reported done, not ${checks.length > 0 ? "reviewed" : "checked"}`,
  closed: () => "closed by you",
  question: (_, question) => question,
  blocker: (_, evidence) => evidence,
  "handed-off": (_, target) => `handed off to ${target}`,
  user: () => "paused by you",
  escape: () => "interrupted by you",
  restart: () => "Pi exited or left this session",
  reload: () => "interrupted by a reload",
  tree: () => "you moved in the session tree",
  fork: () => "the session was forked",
  handoff: (_, message) => message,
  damaged: () => "part of the saved state is unreadable",
  fault: (_, message) => message,
  "turn-limit": ({ used, limits }) => `turn limit reached (${used.turns}/${limits.turns})`,
  "token-limit": ({ used, limits }) =>
    `token limit reached (${formatTokens(used.tokens)} of ${formatTokens(limits.tokens ?? 0)})`,
  "cost-limit": ({ used, limits }) =>
    `cost limit reached (${formatCost(used.cost)} of ${formatCost(limits.cost ?? 0)})`,
  "time-limit": ({ used, limits }) =>
    `time limit reached (${formatDuration(used.ms)} of ${formatDuration(limits.ms ?? 0)})`,
  "no-decision": (_, words) => `no decision after a reminder${words && `; the model's last words: ${words}`}`,
  repeated: () => "the model repeated its last report",
  "no-progress": () => `no progress: ${plural(IDLE_TURNS, "turn")} in a row without tool work`,
  loop: (_, tool) => `stuck in a loop, repeating ${tool} calls with the same result`,
  "no-tool": (_, why) => `goal_update is unavailable: ${why || "it is not among the active tools"}`,
  provider: (_, message) => `provider error: ${message}`,
  weakened: ({ checks, toRestore }) =>
    `${checks.length > 0 ? "the checks pass, but" : "the tests"} were weakened: ${toRestore.join("; ")}`,
  "refused-alike": (_, summary) =>
    `${ALIKE_REFUSALS} claims in a row were refused with no file changed between: ${summary}`,
  "check-timeout": (_, summary) => `a check timed out at ${TIMEOUTS} claims: ${summary}`,
  rejected: ({ gaps }) => `the review rejected the work ${REJECTIONS} times: ${gaps.join("; ")}`,
  "no-verdict": (_, why) => `the review gave no verdict: ${why}`,
};

/** Why the goal stands still, or null while it works. */
export function reasonOf(goal: Goal): string | null {
  return goal.stop ? REASONS[goal.stop.cause](goal, goal.stop.detail) : (goal.wait?.why ?? null);
}

/** What the model told the user with the claim that completed the goal. */
export function finalAnswerOf({ stop, last }: Goal): string | null {
  const wasClaimed = stop?.cause === "proven" || stop?.cause === "reviewed" || stop?.cause === "reported";
  return wasClaimed && last ? last.evidence : null;
}

/** Why a goal with these limits could not take a turn, with the remedy; null if it could. */
export function limitRefusal(goal: Goal): string | null {
  const cause = reachedLimit(goal);
  if (!cause) return null;
  const option = { "turn-limit": "turns", "token-limit": "tokens", "cost-limit": "cost", "time-limit": "time" }[cause];
  return `Not resumed: ${REASONS[cause](goal, "")}. Give a higher total with /goal resume --${option}.`;
}
