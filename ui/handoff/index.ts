import type { Handlers } from "../../effects/api.ts";

export function handoffScreens(): Handlers<"reviewHandoff"> {
  return {
    async reviewHandoff({ job }, scope) {
      const document = scope.world().handoff.context.draft?.document ?? "";
      if (scope.ctx.mode !== "tui") return scope.send({ type: "handoff.approved", job, document, paused: false });
      const signal = scope.job(job);
      const { review } = await import("./review.ts");
      await review(scope, job, document, signal);
    },
  };
}
