import type { World } from "../world.ts";

export function planStatus(plan: World["plan"]): { state: "off" | "planning" | "approving" } {
  if (plan.matches("off")) return { state: "off" };
  return { state: plan.matches({ planning: "proposed" }) ? "approving" : "planning" };
}
