import type { World } from "../world.ts";

export function semanticStatus(semantic: World["semantic"]): { state: "off" | "on" } {
  return { state: semantic.hasTag("semantic") ? "on" : "off" };
}
