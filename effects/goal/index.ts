import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, Handlers } from "../api.ts";
import type { Shared } from "../feature.ts";
import { goalTopic } from "./brief.ts";

// The modules that run checks and reviews load on first use, and bring the shell parser with them.

/** Esc reaches the run's signal at once, and the charts only when the run has settled. */
function orEscape(job: AbortSignal, { signal }: ExtensionContext): AbortSignal {
  return signal ? AbortSignal.any([job, signal]) : job;
}

export function goalEffects(
  app: App,
  { briefing }: Shared,
): Handlers<"prepareGoal" | "runProofs" | "reviewClaim" | "recheck"> {
  briefing.add("goal", goalTopic(app));
  return {
    prepareGoal({ id }, { job, send, world }) {
      const wanted = job("proofs");
      // Inside the run, because Pi writes a new session's file only with its first message.
      return briefing.beforeRequest(wanted, async (ctx) => {
        const signal = orEscape(wanted, ctx);
        // Two runs of one check could fail each other, so a `/goal check` gives way.
        job("check");
        const { runNewChecks } = await import("./examine.ts");
        const found = await runNewChecks(app, world().goal.context, ctx.cwd, signal);
        if (!signal.aborted) send({ type: "goal.prepared", id, ...found });
      });
    },

    async runProofs({ ticket }, { ctx, job, send, world }) {
      const [signal, { cwd }] = [orEscape(job("proofs"), ctx), ctx];
      job("check");
      const { examine } = await import("./examine.ts");
      const found = await examine(app, world().goal.context, cwd, signal);
      if (found) send({ type: "proof.done", ticket, ...found });
    },

    async reviewClaim({ ticket }, scope) {
      const signal = orEscape(scope.job("proofs"), scope.ctx);
      const { reviewClaim } = await import("../review/index.ts");
      await reviewClaim(app, scope, ticket, signal);
    },

    async recheck(_params, { ctx: { cwd }, job, send, world }) {
      const [signal, goal] = [job("proofs"), world().goal.context];
      job("check");
      const { examine } = await import("./examine.ts");
      const found = await examine(app, goal, cwd, signal, true);
      if (found) send({ type: "goal.checked", id: goal.id, ...found });
    },
  };
}
