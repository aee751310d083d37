import type { Say, SharedEffects } from "../effects.ts";
import type { Goal } from "./context.ts";

// What the goal says to the model between turns. The words are in resources/texts/goal.md.

function position({ used, limits }: Goal): Record<string, number> {
  return { turn: used.turns + 1, limit: limits.turns };
}

export function opening({ context: goal }: { context: Goal }): SharedEffects["startTurn"] {
  return goal.cue === "start" ? { asUser: goal.objective } : { text: `goal#${goal.cue}`, values: position(goal) };
}

export function acknowledgement({ context: goal }: { context: Goal }): Say {
  const text = goal.last?.status === "blocked" ? "goal#blocker-noted" : "goal#noted";
  return { text, values: { ...position(goal), times: goal.streaks.blocked } };
}
