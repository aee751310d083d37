import type { Headline } from "../headline.ts";
import { spentBudget } from "../loop/limits.ts";
import { clip } from "../rules/format.ts";
import { workflow } from "../workflow.ts";
import { goalChart } from "./chart.ts";
import { Goal } from "./context.ts";
import type { GoalEffects } from "./events.ts";
import { limitRefusal } from "./resuming.ts";
import { type GoalSnapshot, goalReasonOf, goalStatus, isGoalUnderWay, turnText } from "./status.ts";

const NEED_UNFINISHED = new Set(["goal.resume", "goal.edit", "goal.pause", "goal.close"]);
const NO_GOAL = "There is no goal. Start one with /goal <objective>.";

function whyNotUnfinished(goal: GoalSnapshot): string | false {
  if (goal.matches("none")) return NO_GOAL;
  if (goal.matches("handedOff")) return "This goal was handed off. Continue it in the new session (see /resume).";
  return goal.matches("complete") && "The goal is complete. Start another with /goal <objective>.";
}

function summary(goal: GoalSnapshot): string {
  const status = goalStatus(goal);
  if (!status) return "Goal: none";
  const briefly = (text: string, length: number): string => clip(text.replace(/\s+/g, " ").trim(), length);
  const reason = status.reason ? ` (${briefly(status.reason, 200)})` : "";
  return `Goal: ${status.state}${reason} · ${turnText({ goal })} · ${briefly(status.objective, 80)}`;
}

function headline(state: string, goal: Goal): Headline {
  if (state === "none") return { tone: "idle", text: "No goal" };
  const reason = goalReasonOf(goal);
  if (reason === null) return { tone: "running", text: "Goal running" };
  if (!goal.stop) return { tone: "waiting", text: `Goal waiting: ${reason}` };
  if (state === "handedOff") return { tone: "done", text: `Goal ${reason}` };
  return { tone: state === "complete" ? "done" : "stopped", text: `Goal ${state.split(".")[1] ?? state}: ${reason}` };
}

export const goal = workflow({
  chart: goalChart,
  schema: Goal,
  effects: {} as GoalEffects,
  priority: 40,
  imposes: (goal) =>
    isGoalUnderWay({ goal }) && {
      conditions: spentBudget(goal.context) ? ["turns-taken", "budget-spent"] : ["turns-taken"],
      reason: "A goal is running. Pause it first with /goal pause.",
    },
  excludedBy: {
    "goal.start": ["read-only", "leaving"],
    "goal.resume": ["read-only", "leaving"],
    "goal.edit": ["leaving"],
    "goal.close": ["leaving"],
  },
  refuses(goal, event) {
    if (event.type === "goal.clear") return goal.matches("none") && NO_GOAL;
    if (!NEED_UNFINISHED.has(event.type)) return null;
    return whyNotUnfinished(goal) || (event.type === "goal.resume" && limitRefusal(goal.context, event.limits));
  },
  movesWithHandoff: (goal) => goal.matches("unfinished"),
  status: (goal) => ({ goal: goalStatus(goal) }),
  summary,
  headline,
});
