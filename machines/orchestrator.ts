import { type AnyMachineSnapshot, transition } from "xstate";
import { refusalOf } from "./admission.ts";
import type { Asker } from "./events.ts";
import {
  anyHas,
  type ChartName,
  chartNames,
  type Effect,
  type Unstamped,
  type World,
  type WorldEvent,
} from "./world.ts";

// The charts never read each other. They hear the same events, tell each other news, and ask for turns by tags.

/** Who gets the next turn. The user's own input comes before them all, and a handoff is the user's or must precede a turn. */
const PRIORITY: Asker[] = ["handoff", "compaction", "aside", "goal", "burst"];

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
  deliver(next, { type: "fault", message, at: event.at }, advance);
  grant(next, event, advance);
  return { world: next.world, effects: next.effects.filter(({ type }) => SAFE_UNSAVED.has(type)) };
}

/** Passes an event, and all the news that it causes, to every chart. */
function deliver(next: Step, first: WorldEvent, advance: Advance): void {
  const { at } = first;
  const queue = [first];
  for (let event of queue) {
    if (refusalOf(next.world, event)) continue;
    const owned = anyHas(next.world, "in-turn");
    if (event.type === "report" && !owned) event = { type: "report.unclaimed", at };

    for (const name of chartNames) {
      const [snapshot, actions] = advance(next.world[name], event, name);
      if (snapshot !== next.world[name]) next.world = { ...next.world, [name]: snapshot };
      for (const { type, params } of actions) {
        if (type === "tell") queue.push({ ...(params as Unstamped), at } as WorldEvent);
        else next.effects.push({ type, params } as Effect);
      }
    }
    // A run does not outlive the turn of the workflow that owned it.
    if (owned && !anyHas(next.world, "in-turn")) queue.push({ type: "run.orphaned", at });
  }
}

function grant(next: Step, { at, userWaiting = false }: WorldEvent, advance: Advance): void {
  const { world } = next;
  const asker = anyHas(world, "holds-turns") ? undefined : PRIORITY.find((name) => world[name].hasTag("wants-turn"));

  if (world.run.matches("idle")) {
    if (asker)
      deliver(next, { type: "turn.granted", to: asker, via: asker === "handoff" ? "idle" : "run", at }, advance);
  } else if (world.run.matches({ running: "deciding" }) && !anyHas(world, "in-turn")) {
    // The cheapest next turn is the report's own result, but queued follow-ups would starve behind it.
    const follows = asker && !userWaiting && world[asker].hasTag("can-follow");
    const yielding = userWaiting && isWorking(world);
    deliver(
      next,
      follows ? { type: "turn.granted", to: asker, via: "result", at } : { type: "turn.withheld", yielding, at },
      advance,
    );
  } else if (world.run.matches({ running: "yielding" }) && !isWorking(world)) {
    deliver(next, { type: "run.orphaned", at }, advance);
  }
}

function isWorking({ goal, burst }: World): boolean {
  return goal.matches({ unfinished: "active" }) || burst.hasTag("busy");
}
