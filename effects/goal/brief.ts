import { hash } from "node:crypto";
import type { Goal } from "../../machines/goal/context.ts";
import { standing } from "../../machines/goal/speech.ts";
import { isGoalUnderWay } from "../../machines/goal/status.ts";
import { bullets, plural } from "../../machines/rules/format.ts";
import type { World } from "../../machines/world.ts";
import { modelText, spoken } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import type { Topic } from "../briefing.ts";
import { modelHasShell } from "./shell.ts";

function briefOf(goal: Goal, hasShell: boolean, prompt?: string): string {
  const { objective, documents, checks, testsMayChange, file, plan, step, notes, gaps, limits, used } = goal;
  const stated = prompt === objective ? modelText("goal#objective-above") : modelText("goal#objective", { objective });
  const rule = modelText(testsMayChange ? "goal#tests-may-change" : "goal#tests-stay");
  const turnsLeft = limits.turns - used.turns;
  return [
    modelText("goal#brief", { objective: stated, turns: plural(turnsLeft, "turn") }),
    ...documents.map(({ path, content }) => modelText("goal#document", { path, document: content })),
    checks.length > 0 && modelText("goal#checks", { rule }),
    ...checks.map((check) => spoken(standing(check))),
    // Naming one takes a turn, which must not be the only one.
    checks.length === 0 && hasShell && turnsLeft > 1 && modelText("goal#name-a-check"),
    checks.length === 0 && rule,
    file && modelText("goal#file", { file: file.path }),
    plan && modelText("goal#plan", { plan: plan.content, step: Math.max(1, step) }),
    notes.length > 0 && modelText("goal#notes", { notes: bullets(notes.map(({ text }) => text)) }),
    gaps.length > 0 && modelText("goal#open-gaps", { gaps: bullets(gaps) }),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function keyOf({ goal }: World): string {
  const { id, objective, checks, testsMayChange, since, notes } = goal.context;
  const usersChecks = checks.filter(({ source }) => source !== "model").map(({ command }) => command);
  // Each preparation has a brief of its own, which is completed with the checks' results.
  const preparation = goal.hasTag("preparing") && since;
  // The conversation may not hold these.
  const queued = notes.filter(({ wasQueued }) => wasQueued).map(({ text }) => text);
  return hash("sha1", JSON.stringify([id, objective, usersChecks, testsMayChange, preparation, ...queued])).slice(
    0,
    12,
  );
}

export function goalTopic(app: App): Topic {
  return {
    key: (world) => (isGoalUnderWay(world) ? keyOf(world) : null),
    text: ({ goal }, prompt) => briefOf(goal.context, modelHasShell(app), prompt),
    withdrawal: () => modelText("goal#withdrawn"),
  };
}
