import type { Handlers } from "../../effects/api.ts";

export function handoffScreens(): Handlers<"reviewHandoff"> {
  return {
    async reviewHandoff(_params, scope) {
      const document = scope.world().handoff.context.draft?.document ?? "";
      if (scope.ctx.mode !== "tui") return scope.send({ type: "handoff.approved", document, paused: false });
      const signal = scope.job("handoff");
      const { review } = await import("./review.ts");
      await review(scope, document, signal);
    },
  };
}
