import { type GoalState, turnCount } from "../../machines/goal/status.ts";
import { statusOf } from "../../machines/status.ts";
import { declared, type World } from "../../machines/world.ts";
import type { Badge } from "../components/footer.ts";

const GOAL_BADGES: Record<GoalState, Badge> = {
  running: { state: "▶ goal", colour: "accent" },
  waiting: { state: "◌ goal waiting", colour: "muted" },
  "needs-you": { state: "? needs you", colour: "warning" },
  paused: { state: "‖ goal paused", colour: "warning" },
  blocked: { state: "■ goal blocked", colour: "error" },
  complete: { state: "○ goal unverified", colour: "muted" },
  "handed-off": { state: "→ goal handed off", colour: "muted" },
};

/** The one workflow that decides what happens next. */
export function workflowBadge(world: World): Badge | undefined {
  const { goal, burst, plan } = statusOf(world);
  if (world.handoff.matches("underWay")) return { state: "◌ handing off", colour: "accent" };
  if (plan.state === "approving") return { state: "? plan ready", colour: "warning" };
  if (plan.state === "planning") return { state: "● planning", detail: "read-only", colour: "accent" };
  if (burst.state === "on") return { state: "▶ burst", detail: `nudge ${burst.nudges}`, colour: "accent" };
  const mode = declared.find(([name]) => world[name].hasTag("locks-tools"));
  if (mode) return { state: `◆ ${mode[0]}`, colour: "accent" };
  if (!goal) return undefined;
  if (goal.verified || goal.reviewed)
    return { state: `✓ goal ${goal.verified ? "verified" : "reviewed"}`, colour: "success" };
  return { ...GOAL_BADGES[goal.state], detail: goal.state === "complete" ? undefined : turnCount(world) };
}
