import type { SnapshotFrom } from "xstate";
import { reasonOf } from "../loop/context.ts";
import type { goalChart } from "./chart.ts";
import type { Changes, CheckRun } from "./checks.ts";
import type { Goal } from "./context.ts";
import { warningsOf } from "./judgement.ts";

// How a goal stands, as the user and scripts are told.

export type GoalSnapshot = SnapshotFrom<typeof goalChart>;
type WithGoal = { goal: GoalSnapshot };

/** The goal would take a turn, now or on the user's next message. */
export function isGoalUnderWay({ goal }: WithGoal): boolean {
  return (["active", "asking", "suspended"] as const).some((state) => goal.matches({ unfinished: state }));
}

/** Why the goal stands still, or null while it works. */
export const goalReasonOf = (goal: Goal): string | null => reasonOf(goal, "turn");

/** What the model told the user with the claim that completed the goal. */
export function finalAnswerOf({ stop, last }: Goal): string | null {
  const wasClaimed = ["proven", "reviewed", "reported", "unreviewed"].includes(stop?.cause ?? "");
  return wasClaimed && last ? last.evidence : null;
}

/** `2/20`: the turn under way while the goal is active, and the turns used once it has stopped. */
export function turnCount({ goal }: WithGoal): string {
  const { used, limits } = goal.context;
  const turn = goal.hasTag("loop") ? Math.min(used.turns + 1, limits.turns) : used.turns;
  return `${turn}/${limits.turns}`;
}

/** Worded apart, so that a pause in turn 2 does not read as a step back to turn 1. */
export function turnText(world: WithGoal): string {
  return world.goal.hasTag("loop") ? `turn ${turnCount(world)}` : `${turnCount(world)} turns`;
}

export type GoalState = "running" | "waiting" | "needs-you" | "paused" | "blocked" | "complete" | "handed-off";

export interface GoalStatus {
  state: GoalState;
  reason: string | null;
  objective: string;
  /** Turns used. */
  turn: number;
  limit: number;
  /** There are checks, they pass, and any review that was due passed. */
  verified: boolean;
  reviewed: boolean;
  /** How each stood at its first run and its latest, or null before it has run. */
  checks: { command: string; before: CheckRun["outcome"] | null; now: CheckRun["outcome"] | null }[];
  warnings: string[];
  /** In dollars. */
  cost: number;
  /** As the latest run of the checks found them; null before that, or where they cannot be listed. */
  files: Changes["files"] | null;
  /** The model's final answer, once the goal is complete. */
  answer: string | null;
}

function goalStateOf(goal: GoalSnapshot): GoalState {
  if (goal.matches("complete")) return "complete";
  if (goal.matches("handedOff")) return "handed-off";
  if (goal.matches({ unfinished: "blocked" })) return "blocked";
  if (goal.matches({ unfinished: "asking" })) return "needs-you";
  const { wait } = goal.context;
  if (wait) return wait.until === null ? "needs-you" : "waiting";
  return goal.matches({ unfinished: "active" }) ? "running" : "paused";
}

export function goalStatus(goal: GoalSnapshot): GoalStatus | null {
  if (goal.matches("none")) return null;
  const { objective, used, limits, stop, reviewed, checks, verdict } = goal.context;
  return {
    state: goalStateOf(goal),
    reason: goal.matches({ unfinished: "suspended" }) ? "handing off" : goalReasonOf(goal.context),
    objective,
    turn: used.turns,
    limit: limits.turns,
    verified: stop?.cause === "proven",
    reviewed,
    checks: checks.map(({ command, before, now }) => ({
      command,
      before: before?.outcome ?? null,
      now: now?.outcome ?? null,
    })),
    warnings: warningsOf(goal.context),
    cost: used.cost,
    files: verdict?.changes?.files ?? null,
    answer: finalAnswerOf(goal.context),
  };
}
