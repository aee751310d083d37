import type { Handlers } from "../../effects/api.ts";
import { review } from "./review.ts";

export function handoffScreens(): Handlers<"reviewHandoff"> {
  return {
    reviewHandoff({ job }, scope) {
      const document = scope.world().handoff.context.draft?.document ?? "";
      return scope.ctx.mode === "tui"
        ? review(scope, job, document)
        : scope.send({ type: "handoff.approved", job, document, paused: false });
    },
  };
}
