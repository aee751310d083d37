import type { SnapshotFrom } from "xstate";
import { workflow } from "../workflow.ts";
import { Plan, type PlanEffects, planChart } from "./chart.ts";

function stateOf(plan: SnapshotFrom<typeof planChart>): "off" | "planning" | "approving" {
  if (plan.matches("off")) return "off";
  return plan.matches({ planning: "proposed" }) ? "approving" : "planning";
}

export const plan = workflow({
  chart: planChart,
  schema: Plan,
  effects: {} as PlanEffects,
  imposes: (plan) =>
    plan.matches("planning") && {
      conditions: ["read-only", "tools-locked"],
      reason: "Plan mode is on. Approve a plan, or leave with /plan off.",
    },
  excludedBy: { "plan.enter": ["turns-taken", "tools-locked", "leaving"] },
  lock: "planning",
  movesWithHandoff: () => true,
  status: (plan) => ({ plan: { state: stateOf(plan) } }),
  summary: (plan) => `Plan mode: ${stateOf(plan)}`,
});
