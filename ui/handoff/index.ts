import type { Handlers } from "../../effects/api.ts";
import { review } from "./review.ts";

export function handoffScreens(): Handlers<"reviewHandoff"> {
  return {
    reviewHandoff(_params, scope) {
      const document = scope.world().handoff.context.draft?.document ?? "";
      return scope.ctx.mode === "tui"
        ? review(scope, document)
        : scope.send({ type: "handoff.approved", document, paused: false });
    },
  };
}
