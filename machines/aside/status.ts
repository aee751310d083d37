import type { World } from "../world.ts";
import { type Promotion, undelivered } from "./chart.ts";

/** What this session has yet to deliver, first in line first. */
export function waitingIn(aside: World["aside"]): Promotion[] {
  return aside.matches("queued") ? undelivered(aside.context) : [];
}

export function queueStatus(aside: World["aside"]): { waiting: number } {
  return { waiting: waitingIn(aside).length };
}
