import type { SnapshotFrom } from "xstate";
import { workflow } from "../workflow.ts";
import { Aside, type AsideEffects, asideChart, type Promotion, undelivered } from "./chart.ts";

/** What this session has yet to deliver, first in line first. */
export function waitingIn(aside: SnapshotFrom<typeof asideChart>): Promotion[] {
  return aside.matches("queued") ? undelivered(aside.context) : [];
}

export const aside = workflow({
  chart: asideChart,
  schema: Aside,
  effects: {} as AsideEffects,
  priority: 30,
  movesWithHandoff: () => true,
  status: (aside) => ({ queue: { waiting: waitingIn(aside).length } }),
  summary: (aside) => `Side answers waiting: ${waitingIn(aside).length}`,
});
