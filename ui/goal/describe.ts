import { clip } from "../../machines/rules/format.ts";
import { statusOf } from "../../machines/status.ts";
import type { World } from "../../machines/world.ts";
import { oneLine } from "../text.ts";

// A goal in a few words.

/** `2/20`: the turn under way while the goal is active, and the turns used once it has stopped. */
export function turnCount({ goal }: World): string {
  const { used, limits } = goal.context;
  const turn = goal.matches({ unfinished: "active" }) ? Math.min(used.turns + 1, limits.turns) : used.turns;
  return `${turn}/${limits.turns}`;
}

/** Worded apart, so that a pause in turn 2 does not read as a step back to turn 1. */
export function turnText(world: World): string {
  return world.goal.matches({ unfinished: "active" }) ? `turn ${turnCount(world)}` : `${turnCount(world)} turns`;
}

export function goalSummary(world: World): string {
  const { goal } = statusOf(world);
  if (!goal) return "none";
  const reason = goal.reason ? ` (${clip(oneLine(goal.reason), 200)})` : "";
  return `${goal.state}${reason} · ${turnText(world)} · ${clip(oneLine(goal.objective), 80)}`;
}
