import { Check } from "typebox/value";
import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from "xstate";
import {
  type ChartName,
  chartNames,
  charts,
  declared,
  initialWorld,
  type WorkflowName,
  type World,
} from "../machines/world.ts";

// The saved form of the charts: each one's state by name, beside its context. Never XState's own snapshot.

export type StateRecord = Record<WorkflowName, { state: string }>;

/** As in `unfinished.active.waiting`. */
export function stateName(value: StateValue): string {
  if (typeof value === "string") return value;
  return Object.entries(value)
    .map(([parent, child = ""]) => `${parent}.${stateName(child)}`)
    .join();
}

/** Each chart's state by name, beside its context. */
export type Charts = Record<string, { state: string }>;

export function chartsOf(world: World, names: ChartName[] = chartNames): Charts {
  return Object.fromEntries(
    names.map((name) => [name, { state: stateName(world[name].value), ...world[name].context }]),
  );
}

export function toRecord(world: World): StateRecord {
  return chartsOf(
    world,
    declared.map(([name]) => name),
  ) as StateRecord;
}

/** Throws if the record names a state that does not exist, or breaks a chart's schema. */
export function fromRecord(record: StateRecord): World {
  const world: Record<ChartName, AnyMachineSnapshot> = initialWorld();
  for (const [name, { schema }] of declared) {
    const { state, ...context } = record[name];
    if (!Check(schema, context)) throw new Error(`the ${name}'s data is malformed`);
    const value = state
      .split(".")
      .reduceRight<StateValue | null>((child, parent) => (child ? { [parent]: child } : parent), null);
    world[name] = (charts[name] as AnyStateMachine).resolveState({ value: value ?? "", context });
    // XState takes a name such as `constructor` for a state.
    if (!`${stateName(world[name].value)}.`.startsWith(`${state}.`))
      throw new Error(`the ${name} has no state ${state}`);
  }
  return world as World;
}
