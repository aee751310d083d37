import { type AnyMachineSnapshot, transition } from "xstate";
import { refusalOf } from "./admission.ts";
import type { Stamp } from "./events.ts";
import type { Awaiting } from "./job.ts";
import {
  anyHas,
  type ChartName,
  chartNames,
  declared,
  type Effect,
  type Unstamped,
  type World,
  type WorldEvent,
} from "./world.ts";

// The charts never read each other. They hear the same events, tell each other news, and ask for turns by tags.

const byPriority = declared
  .filter(([, { priority }]) => priority !== undefined)
  .sort(([, a], [, b]) => (a.priority ?? 0) - (b.priority ?? 0));

/** The effects that only stop things or say so. They alone run when a change could not be saved. */
const SAFE_UNSAVED = new Set(["abortRun", "release", "answer", "cancel", "announce", "notice", "syncTools"]);

export interface Step {
  world: World;
  effects: Effect[];
}

/** One chart's transition. The exhaustive check passes a memoised one. */
export type Advance = (
  snapshot: AnyMachineSnapshot,
  event: WorldEvent,
  chart: ChartName,
) => readonly [AnyMachineSnapshot, readonly { type: string; params?: unknown }[]];

// `transition()` builds an actor even for an event that the chart ignores, as most charts do most events.
export const advanceChart: Advance = (snapshot, event) =>
  snapshot.machine.events.includes(event.type) && snapshot.can(event)
    ? transition(snapshot.machine, snapshot, event)
    : [snapshot, []];

/** What follows from one event: the charts' next states, and the effects to run once those are saved. */
export function step(world: World, event: WorldEvent, advance: Advance = advanceChart): Step {
  const next: Step = { world, effects: [] };
  deliver(next, event, advance);
  grant(next, event, advance);
  return next;
}

/** The same event when its step could not be saved: a stop still stops, and nothing starts. */
export function stepUnsaved(world: World, event: WorldEvent, message: string, advance: Advance = advanceChart): Step {
  const next: Step = { world, effects: [] };
  deliver(next, event, advance);
  deliver(next, { type: "fault", message, ...stampOf(event) }, advance);
  grant(next, event, advance);
  return { world: next.world, effects: next.effects.filter(({ type }) => SAFE_UNSAVED.has(type)) };
}

const stampOf = ({ at, serial, userWaiting }: Stamp): Stamp => ({ at, serial, userWaiting });

/** The result of a job that was cancelled, has already ended, or belongs to another session or branch. */
function isStale(world: World, event: WorldEvent): boolean {
  return "job" in event && !chartNames.some((name) => (world[name].context as Partial<Awaiting>).job === event.job);
}

/** Passes an event, and all the news that it causes, to every chart. */
function deliver(next: Step, first: WorldEvent, advance: Advance): void {
  const stamp = stampOf(first);
  const queue = [first];
  for (let event of queue) {
    if (isStale(next.world, event) || refusalOf(next.world, event)) continue;
    const owned = anyHas(next.world, "in-turn");
    if (event.type === "report" && !owned) event = { type: "report.unclaimed", ...stamp };

    for (const name of chartNames) {
      if (event.type === "turn.granted" && name !== "run" && name !== event.to) continue;
      const [snapshot, actions] = advance(next.world[name], event, name);
      if (snapshot !== next.world[name]) next.world = { ...next.world, [name]: snapshot };
      for (const { type, params } of actions) {
        if (type === "tell") queue.push({ ...(params as Unstamped), ...stamp } as WorldEvent);
        else next.effects.push({ type, params } as Effect);
      }
    }
    // A run does not outlive the turn of the workflow that owned it.
    if (owned && !anyHas(next.world, "in-turn")) queue.push({ type: "run.orphaned", ...stamp });
  }
}

/** Gives the next turn to the first workflow that asks for it, if Pi is free. */
function grant(next: Step, event: WorldEvent, advance: Advance): void {
  const { world } = next;
  const { userWaiting = false } = event;
  const send = (news: Unstamped): void => deliver(next, { ...news, ...stampOf(event) } as WorldEvent, advance);
  const first = anyHas(world, "holds-turns")
    ? undefined
    : byPriority.find(([name]) => world[name].hasTag("wants-turn"));
  const [to, workflow] = first ?? [];

  if (world.run.matches("idle")) {
    if (to) send({ type: "turn.granted", to, via: workflow?.needsIdlePi ? "idle" : "run" });
  } else if (world.run.matches({ running: "deciding" }) && !anyHas(world, "in-turn")) {
    // The cheapest next turn is the report's own result, but queued follow-ups would starve behind it.
    if (to && !userWaiting && world[to].hasTag("can-follow")) send({ type: "turn.granted", to, via: "result" });
    else send({ type: "turn.withheld", yielding: userWaiting && anyHas(world, "loop") });
  } else if (world.run.matches({ running: "yielding" }) && !anyHas(world, "loop")) {
    send({ type: "run.orphaned" });
  }
}
