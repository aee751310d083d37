import { anyHas, declared, type Status, type World } from "./world.ts";

export function statusOf(world: World): Status {
  return Object.assign({}, ...declared.map(([name, { status }]) => status?.(world[name])));
}

/** The lines of `/status`. */
export function summariesOf(world: World): string[] {
  return declared.flatMap(([name, { summary }]) => summary?.(world[name]) ?? []);
}

/** A goal or burst is moving on by itself, so the user may not be watching. */
export function isUnattended(world: World): boolean {
  return anyHas(world, "loop") && !anyHas(world, "prompting");
}
