import type { Say, SharedEffects } from "../effects.ts";
import { nearlySpent } from "../loop/limits.ts";
import { bullets } from "../rules/format.ts";
import type { Check } from "./checks.ts";
import type { Goal } from "./context.ts";

// What the goal says to the model between turns. The words are in resources/texts/goal.md.

/** Opens a turn, with a warning if it may be the last. */
function turnOpening(text: string, goal: Goal, values: Say["values"] = {}): Say {
  const [turn, limit, budget] = [goal.used.turns + 1, goal.limits.turns, nearlySpent(goal)];
  const warning =
    turn >= limit ? { text: "goal#last-turn" } : budget && { text: "goal#nearly-spent", values: { budget } };
  return { text, values: { ...values, turn, limit }, more: warning ? [warning] : [] };
}

export function opening({ context: goal }: { context: Goal }): SharedEffects["startTurn"] {
  return goal.cue === "start" ? { asUser: goal.objective } : turnOpening(`goal#${goal.cue}`, goal);
}

export function acknowledgement({ context: goal }: { context: Goal }): Say {
  return goal.last?.status === "blocked"
    ? turnOpening("goal#blocker-noted", goal, { key: goal.last.blockerKey, times: goal.streaks.blocked })
    : turnOpening("goal#noted", goal);
}

/** How a check stands, with its failure if it has one. */
export function standing({ command, now }: Check): Say {
  if (!now) return { text: "goal#check-not-run", values: { command } };
  const { outcome, ending, failure, log } = now;
  if (outcome === "passed") return { text: "goal#check-passes", values: { command } };
  const text = outcome === "cannot-run" ? "goal#check-cannot-run" : "goal#check-fails";
  const output = failure ? [{ text: "goal#check-output", values: { output: failure, log } }] : [];
  return { text, values: { command, ending }, more: output };
}

export function failedProofs({ verdict, checks }: Goal): Say {
  const outputs = checks.flatMap((check) => standing(check).more ?? []);
  return { text: "goal#refused", values: { summary: verdict?.summary ?? "" }, more: outputs };
}

export function weakenedChecks({ toRestore }: Goal): Say {
  return { text: "goal#weakened", values: { weakened: bullets(toRestore) } };
}

export function rejection({ gaps }: Goal): Say {
  return { text: "goal#rejected", values: { gaps: bullets(gaps) } };
}
