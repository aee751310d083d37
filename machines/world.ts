import type { AnyMachineSnapshot, AnyStateMachine, EventFromLogic, SnapshotFrom } from "xstate";
import { type AsideEffects, asideChart } from "./aside/chart.ts";
import { burstChart } from "./burst/chart.ts";
import { type CompactionEffects, compactionChart } from "./compaction/chart.ts";
import type { SharedEffects, Tag } from "./effects.ts";
import type { Stamp } from "./events.ts";
import { goalChart } from "./goal/chart.ts";
import type { GoalEffects } from "./goal/events.ts";
import { type HandoffEffects, handoffChart } from "./handoff/chart.ts";
import { type PlanEffects, planChart } from "./plan/chart.ts";
import { type RunEffects, runChart } from "./run/chart.ts";
import { type SemanticEffects, semanticChart } from "./semantic/chart.ts";

export const charts = {
  run: runChart,
  goal: goalChart,
  burst: burstChart,
  plan: planChart,
  handoff: handoffChart,
  compaction: compactionChart,
  aside: asideChart,
  semantic: semanticChart,
};
export type ChartName = keyof typeof charts;
export const chartNames = Object.keys(charts) as ChartName[];

/** Every chart's snapshot. */
export type World = { [Name in ChartName]: SnapshotFrom<(typeof charts)[Name]> };

export type WorldEvent = { [Name in ChartName]: EventFromLogic<(typeof charts)[Name]> }[ChartName];

/** An event before the runner has stamped it. */
export type Unstamped<Event = WorldEvent> = Event extends unknown ? Omit<Event, keyof Stamp> : never;

/** Each effect's params, by name. */
export type Effects = Omit<SharedEffects, "tell"> &
  RunEffects &
  GoalEffects &
  PlanEffects &
  HandoffEffects &
  CompactionEffects &
  AsideEffects &
  SemanticEffects;

export type Effect = { [Name in keyof Effects]: { type: Name; params: Effects[Name] } }[keyof Effects];

/** Not by `initialTransition()`, which builds an actor for each chart and would be a fifth of our start-up time. */
export function initialWorld(): World {
  const start = (chart: AnyStateMachine) => chart.resolveState({ value: {}, context: chart.config.context });
  return Object.fromEntries(chartNames.map((name) => [name, start(charts[name])])) as unknown as World;
}

export function anyHas(world: World, tag: Tag): boolean {
  return chartNames.some((name) => (world[name] as AnyMachineSnapshot).hasTag(tag));
}
