import type { App, Handlers, PlanServices } from "../../effects/api.ts";
import { titleOf } from "../../machines/rules/plan-text.ts";
import type { World } from "../../machines/world.ts";
import { briefLook } from "../components/tool-look.ts";
import { registerPlanCommand } from "./command.ts";
import { showPlanning } from "./indicator.ts";

const NO_UI = "Nothing was saved: approval needs a UI. Plan mode stays on; continue with `pi -c`, then /plan.";
const OLD_SESSION = "The planning session stays in /resume.";

/** A plan's goal that has yet to spend anything. */
const startsAfresh = (goal: World["goal"]): boolean =>
  goal.hasTag("busy") && goal.context.plan !== null && goal.context.used.tokens === 0;

export function planScreens(app: App, services: PlanServices): Handlers<"reviewPlan"> {
  const { workflows, notify } = app;
  services.install(
    briefLook(({ content }) => {
      const body = typeof content === "string" ? content : "";
      return { title: "plan", subject: body && titleOf(body), body };
    }),
  );
  registerPlanCommand(app, services);

  let shown: string | null = null;
  workflows.subscribe((ctx) => {
    const { plan } = workflows.world();
    const task = plan.hasTag("planning") ? plan.context.task : null;
    if (task === shown) return;
    shown = task;
    showPlanning(ctx, task);
  });

  workflows.subscribe((ctx, { event, effects }) => {
    const answer = effects.find((effect) => effect.type === "answerPlan");
    if (event.type === "plan.saved" && answer) notify(ctx, `Plan saved to ${answer.params.draft.path}`);
    if (event.type === "handoff.arrived" && startsAfresh(workflows.world().goal)) notify(ctx, OLD_SESSION);
  });

  return {
    async reviewPlan({ job }, scope) {
      const { ctx, send, world } = scope;
      const { plan, goal } = world();
      if (!plan.context.draft) return;
      if (!ctx.hasUI) {
        notify(ctx, plan.context.draft.content);
        notify(ctx, NO_UI, "warning");
        return send({ type: "plan.failed", job });
      }
      const signal = scope.job(job);
      const { review } = await import("./review.ts");
      const replaces = goal.matches("unfinished") ? goal.context.objective : undefined;
      const { choice, draft, feedback } = await review(ctx, plan.context.draft, signal, replaces);
      if (signal.aborted) return;
      if (choice === "keep") send({ type: "plan.declined", job, draft, feedback });
      else send({ type: "plan.approved", job, draft, choice });
    },
  };
}
