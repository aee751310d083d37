import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { refusalOf } from "../../machines/admission.ts";
import { type GoalSpec, MAX_OBJECTIVE } from "../../machines/goal/context.ts";
import type { Draft, PlanEffects } from "../../machines/plan/chart.ts";
import { clip } from "../../machines/rules/format.ts";
import { stepsOf, titleOf } from "../../machines/rules/plan-text.ts";
import { createPlanFile, freePlanPath } from "../../persistence/plan-file.ts";
import type { GoalServices, Scope } from "../api.ts";

/** Gives a plan the first free path. */
export function placed(plan: Omit<Draft, "path">, task: string, cwd: string): Draft {
  return { ...plan, path: freePlanPath(cwd, task || titleOf(plan.content)) };
}

async function goalOf(goals: GoalServices, task: string, draft: Draft, ctx: ExtensionContext): Promise<GoalSpec> {
  const { content, check, path } = draft;
  // Without an objective, whose words could bind proofs that the user did not approve.
  const spec = await goals.specify(
    {
      objective: "",
      checks: check === null ? [] : [{ command: check, source: "plan" }],
      plan: { path, content, steps: stepsOf(content) },
    },
    ctx,
  );
  return { ...spec, objective: clip(task, MAX_OBJECTIVE) || titleOf(content) };
}

/** Throws if anything fails, and then nothing has been written. */
export async function savePlan(
  goals: GoalServices,
  { job, choice }: PlanEffects["savePlan"],
  { ctx, send, world }: Scope,
  signal: AbortSignal,
): Promise<"saved" | "taken" | "cancelled"> {
  const { task, draft } = world().plan.context;
  const spec = draft && (choice === "goal" || choice === "fresh") ? await goalOf(goals, task, draft, ctx) : null;
  if (!draft || signal.aborted) return "cancelled";
  const handingOff = spec && refusalOf(world(), { type: "handoff.start", by: "plan", focus: "" });
  if (handingOff) throw new Error(handingOff);

  if (!createPlanFile(ctx.cwd, draft.path, draft.content)) return "taken";
  send({ type: "plan.saved", job, choice, spec });
  return "saved";
}
