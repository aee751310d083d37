import type { GoalState, Status } from "../../machines/status.ts";
import type { Badge } from "../components/footer.ts";

const GOAL_BADGES: Record<GoalState, Badge> = {
  running: { state: "▶ goal", colour: "accent" },
  waiting: { state: "◌ goal waiting", colour: "muted" },
  "needs-you": { state: "? needs you", colour: "warning" },
  paused: { state: "‖ goal paused", colour: "warning" },
  blocked: { state: "■ goal blocked", colour: "error" },
  complete: { state: "○ goal not checked", colour: "muted" },
  "handed-off": { state: "→ goal handed off", colour: "muted" },
};

/** The one workflow that decides what happens next. */
export function workflowBadge({ goal, burst, plan, semantic }: Status): Badge | undefined {
  if (plan.state === "approving") return { state: "? plan ready", colour: "warning" };
  if (plan.state === "planning") return { state: "● planning", detail: "read-only", colour: "accent" };
  if (burst.state === "on") return { state: "▶ burst", detail: `nudge ${burst.nudges}`, colour: "accent" };
  if (semantic.state !== "off") return { state: "◆ semantic", colour: "accent" };
  if (!goal) return undefined;
  if (goal.verified) return { state: "✓ goal verified", colour: "success" };
  // As on the goal line, a running goal shows the turn under way.
  const turn = goal.state === "running" ? Math.min(goal.turn + 1, goal.limit) : goal.turn;
  return { ...GOAL_BADGES[goal.state], detail: goal.state === "complete" ? undefined : `${turn}/${goal.limit}` };
}
