import { randomUUID } from "node:crypto";
import { REPORT_TOOL } from "../../machines/decision.ts";
import { NO_GOAL } from "../../machines/goal/context.ts";
import type { App, GoalServices } from "../api.ts";
import type { Guard } from "../guard/index.ts";
import { assertSignedIn, reviewModel } from "../review/model.ts";

export function createGoalServices(app: App, guard: Guard): GoalServices {
  const services: GoalServices = {
    changes: async (goal, cwd, signal) => (await import("./changes.ts")).changesOf(goal, cwd, signal),
    examine: async (goal, cwd, signal) => (await import("./examine.ts")).examine(app, goal, cwd, signal),
    bind: async (request, ctx) => (await import("./bind.ts")).bindTerms(app, guard, request, ctx),

    async assertCanRun(review, ctx) {
      if (!ctx.model) throw new Error("No model is selected. Choose one with /model, or sign in with /login.");
      await assertSignedIn(ctx.model, ctx);
      if (review !== "never") await assertSignedIn(reviewModel(app, ctx), ctx);
      if (!app.pi.getActiveTools().includes(REPORT_TOOL))
        throw new Error(`A goal needs the ${REPORT_TOOL} tool, which is not active. If you use --tools, add it there.`);
    },

    async specify(request, ctx) {
      const review = request.review ?? NO_GOAL.review;
      await services.assertCanRun(review, ctx);
      return {
        ...(await services.bind(request, ctx)),
        id: randomUUID().slice(0, 13),
        limits: { ...NO_GOAL.limits, ...request.limits },
        plan: request.plan ?? null,
        fresh: request.fresh ?? false,
        review,
        testsMayChange: request.testsMayChange ?? false,
      };
    },
  };
  return services;
}
