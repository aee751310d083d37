import type { AnyMachineSnapshot, AnyStateMachine, EventFromLogic, SnapshotFrom } from "xstate";
import type { SharedEffects, Tag } from "./effects.ts";
import { type RunEffects, runChart } from "./run/chart.ts";
import type { WithoutStamp, Workflow } from "./workflow.ts";
import { workflows } from "./workflows.ts";

// The workflows taken together, with the chart that mirrors Pi's run.

type Declared = typeof workflows;
export type WorkflowName = keyof Declared;
export const declared = Object.entries(workflows) as [WorkflowName, Workflow][];

type Charts = { run: typeof runChart } & { [Name in WorkflowName]: Declared[Name]["chart"] };
export const charts = {
  run: runChart,
  ...Object.fromEntries(declared.map(([name, { chart }]) => [name, chart])),
} as Charts;
export type ChartName = keyof Charts;
export const chartNames = Object.keys(charts) as ChartName[];

/** Every chart's snapshot. */
export type World = { [Name in ChartName]: SnapshotFrom<Charts[Name]> };

export type WorldEvent = { [Name in ChartName]: EventFromLogic<Charts[Name]> }[ChartName];
export type Unstamped = WithoutStamp<WorldEvent>;

/** Turns `A | B` into `A & B`. */
type AllOf<Each> = (Each extends unknown ? (each: Each) => void : never) extends (all: infer All) => void ? All : never;
/** A workflow that declares none gives `unknown`, which would swallow the others in a union. */
type Given<Part> = unknown extends Part ? never : Part;

/** Each effect's params, by name. */
export type Effects = Omit<SharedEffects, "tell"> &
  RunEffects &
  AllOf<{ [Name in WorkflowName]: Given<Declared[Name]["effects"]> }[WorkflowName]>;

export type Effect = { [Name in keyof Effects]: { type: Name; params: Effects[Name] } }[keyof Effects];

/** What `/status --json` prints. */
export type Status = AllOf<
  { [Name in WorkflowName]: Given<ReturnType<NonNullable<Declared[Name]["status"]>>> }[WorkflowName]
>;

/** Not by `initialTransition()`, which builds an actor for each chart and would be a fifth of our start-up time. */
export function initialWorld(): World {
  const start = (chart: AnyStateMachine) => chart.resolveState({ value: {}, context: chart.config.context });
  return Object.fromEntries(chartNames.map((name) => [name, start(charts[name])])) as unknown as World;
}

export function anyHas(world: World, tag: Tag): boolean {
  return chartNames.some((name) => (world[name] as AnyMachineSnapshot).hasTag(tag));
}
