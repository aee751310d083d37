import { resumedLimits } from "./goal/limits.ts";
import { limitRefusal } from "./goal/reason.ts";
import type { Unstamped, World } from "./world.ts";

// Which workflows exclude each other. A refused event changes nothing, and the user is told why.

type Obstacle = (world: World, event: Unstamped) => string | null | false;

/** The goal would take a turn, now or on the user's next message. */
export function isGoalUnderWay({ goal }: World): boolean {
  return (["active", "asking", "suspended"] as const).some((state) => goal.matches({ unfinished: state }));
}

const planning: Obstacle = ({ plan }) =>
  plan.hasTag("planning") && "Plan mode is on. Approve a plan, or leave with /plan off.";
const semantic: Obstacle = ({ semantic }) =>
  semantic.hasTag("semantic") && "Semantic mode is on. Leave it with /semantic off.";
const handingOff: Obstacle = ({ handoff }) => handoff.matches("underWay") && "A handoff is under way.";
const goalUnderWay: Obstacle = (world) =>
  isGoalUnderWay(world) && "A goal is running. Pause it first with /goal pause.";
const noGoal: Obstacle = ({ goal }) => goal.matches("none") && "There is no goal. Start one with /goal <objective>.";

const finished: Obstacle = ({ goal }) => {
  if (goal.matches("handedOff")) return "This goal was handed off. Continue it in the new session (see /resume).";
  return goal.matches("complete") && "The goal is complete. Start another with /goal <objective>.";
};

const outOfBudget: Obstacle = ({ goal: { context } }, event) =>
  event.type === "goal.resume" && limitRefusal({ ...context, limits: resumedLimits(context, event.limits) });

const OBSTACLES: Record<string, Obstacle[]> = {
  "goal.start": [planning, handingOff],
  "goal.resume": [noGoal, finished, planning, handingOff, outOfBudget],
  "goal.edit": [noGoal, finished, handingOff],
  "goal.pause": [noGoal, finished],
  "goal.close": [noGoal, finished, handingOff],
  "goal.clear": [noGoal],
  "burst.start": [goalUnderWay, planning, handingOff],
  "plan.enter": [goalUnderWay, semantic, handingOff],
  "semantic.enter": [planning, handingOff],
  "handoff.start": [handingOff],
};

/** Why `event` is refused now, or null. */
export function refusalOf(world: World, event: Unstamped): string | null {
  for (const obstacle of OBSTACLES[event.type] ?? []) {
    const refusal = obstacle(world, event);
    if (refusal) return refusal;
  }
  return null;
}
