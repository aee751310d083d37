import type { World } from "../world.ts";

export function semanticStatus(_semantic: World["semantic"]): { state: "off" | "on" } {
  return { state: "off" };
}
