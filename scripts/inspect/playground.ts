import { step } from "../../machines/orchestrator.ts";
import { type Effect, initialWorld, type World, type WorldEvent } from "../../machines/world.ts";
import { chartsOf } from "../../persistence/record.ts";
import type { Source } from "../../ui/inspector/server.ts";
import { Timeline } from "../../ui/inspector/timeline.ts";
import { SAMPLES, type SampleName, sample } from "../verify/samples.ts";

interface Move {
  event: WorldEvent;
  world: World;
  effects: Effect[];
  /** The samples that would do something next, by chart. */
  choices: Record<string, string[]>;
}

// The clock stands still, as the samples expect.
const eventOf = (name: string): WorldEvent => ({ ...sample[name as SampleName], at: 0 }) as WorldEvent;

function move(before: World, name: string): Move {
  const event = eventOf(name);
  const { world, effects } = step(before, event);
  const shown = JSON.stringify(chartsOf(world));
  const matters = (choice: string): boolean => {
    const next = step(world, eventOf(choice));
    return next.effects.length > 0 || JSON.stringify(chartsOf(next.world)) !== shown;
  };
  const choices = Object.entries(SAMPLES).map(([chart, samples]) => [chart, Object.keys(samples).filter(matters)]);
  return { event, world, effects, choices: Object.fromEntries(choices) };
}

/** The real charts without Pi: a developer sends the events, and no effect runs. */
export function playground(): Source {
  const timeline = new Timeline();
  let moves: Move[] = [];

  function show(path: Move[]): void {
    moves = path;
    timeline.clear();
    for (const { event, effects, world, choices } of moves) timeline.add(event, effects, chartsOf(world), { choices });
  }

  show([move(initialWorld(), "Pi is ready" satisfies SampleName)]);
  return {
    mode: "play",
    title: "Send events to the charts. No effect runs.",
    timeline,
    choose(index, choice) {
      const from = moves[index];
      if (!from || !Object.hasOwn(sample, choice)) return false;
      show([...moves.slice(0, index + 1), move(from.world, choice)]);
      return true;
    },
  };
}
