import { queueStatus } from "./aside/status.ts";
import { burstReasonOf } from "./burst/reason.ts";
import type { Changes, CheckRun } from "./goal/checks.ts";
import { warningsOf } from "./goal/judgement.ts";
import { finalAnswerOf, reasonOf } from "./goal/reason.ts";
import { planStatus } from "./plan/status.ts";
import { semanticStatus } from "./semantic/status.ts";
import type { World } from "./world.ts";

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

/** What `/status --json` prints. Scripts depend on it, so it only ever gains fields. */
export interface Status {
  goal: GoalStatus | null;
  burst: { state: "on" | "off"; nudges: number; reason: string | null };
  plan: ReturnType<typeof planStatus>;
  queue: ReturnType<typeof queueStatus>;
  semantic: ReturnType<typeof semanticStatus>;
}

function goalStateOf(goal: World["goal"]): GoalState {
  if (goal.matches("complete")) return "complete";
  if (goal.matches("handedOff")) return "handed-off";
  if (goal.matches({ unfinished: "blocked" })) return "blocked";
  if (goal.matches({ unfinished: "asking" })) return "needs-you";
  const { wait } = goal.context;
  if (wait) return wait.until === null ? "needs-you" : "waiting";
  return goal.matches({ unfinished: "active" }) ? "running" : "paused";
}

function goalStatus(goal: World["goal"]): GoalStatus | null {
  if (goal.matches("none")) return null;
  const { objective, used, limits, stop, reviewed, checks, verdict } = goal.context;
  return {
    state: goalStateOf(goal),
    reason: goal.matches({ unfinished: "suspended" }) ? "handing off" : reasonOf(goal.context),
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

export function statusOf({ goal, burst, plan, aside, semantic }: World): Status {
  return {
    goal: goalStatus(goal),
    burst: {
      state: burst.matches("on") ? "on" : "off",
      nudges: burst.context.nudges,
      reason: burstReasonOf(burst.context),
    },
    plan: planStatus(plan),
    queue: queueStatus(aside),
    semantic: semanticStatus(semantic),
  };
}

/** A goal or burst is under way, so the user may not be watching. */
export function isUnattended({ goal, burst }: Status): boolean {
  return burst.state === "on" || goal?.state === "running" || goal?.state === "waiting";
}
