import type { World } from "../world.ts";

export function planStatus(_plan: World["plan"]): { state: "off" | "planning" | "approving" } {
  return { state: "off" };
}
