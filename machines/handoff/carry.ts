import { step } from "../orchestrator.ts";
import { initialWorld, type World } from "../world.ts";

/** An unfinished goal, the modes' locks and waiting side answers move. The rest belongs to the old context. */
export function carried(world: World, paused: boolean, at: number): World {
  const blank = initialWorld();
  const goal = world.goal.matches("unfinished") ? world.goal : blank.goal;
  const next = { ...blank, goal, plan: world.plan, semantic: world.semantic, aside: world.aside };
  return paused ? step(next, { type: "goal.pause", at }).world : next;
}
