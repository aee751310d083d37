import { step } from "../orchestrator.ts";
import { declared, initialWorld, type World } from "../world.ts";

/** The charts as the session that a handoff opens first finds them. What does not move belongs to the old context. */
export function nextSessionOf(world: World, paused: boolean, at: number): World {
  const moving = declared.filter(([name, { movesWithHandoff }]) => movesWithHandoff?.(world[name]));
  const next = { ...initialWorld(), ...Object.fromEntries(moving.map(([name]) => [name, world[name]])) };
  return paused ? step(next, { type: "handoff.paused", at }).world : next;
}
