import { hash } from "node:crypto";
import { isGoalUnderWay } from "../../machines/admission.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { modelText } from "../../persistence/resources.ts";
import type { Topic } from "../briefing.ts";

function briefOf({ objective, check, file, plan, step, notes }: Goal, prompt?: string): string {
  const stated = prompt === objective ? modelText("goal#objective-above") : modelText("goal#objective", { objective });
  return [
    modelText("goal#brief", { objective: stated }),
    check && modelText("goal#check", { check: check.command }),
    file && modelText("goal#file", { file: file.path }),
    plan && modelText("goal#plan", { plan: plan.content, step: Math.max(1, step) }),
    notes.length > 0 && modelText("goal#notes", { notes: notes.map(({ text }) => `- ${text}`).join("\n") }),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const goalTopic: Topic = {
  key(world) {
    const { id, objective, check } = world.goal.context;
    return isGoalUnderWay(world) ? hash("sha1", `${id} ${check?.command} ${objective}`).slice(0, 12) : null;
  },
  text: ({ goal }, prompt) => briefOf(goal.context, prompt),
  withdrawal: () => modelText("goal#withdrawn"),
};
