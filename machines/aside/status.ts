import type { World } from "../world.ts";

export function queueStatus(_aside: World["aside"]): { waiting: number } {
  return { waiting: 0 };
}
