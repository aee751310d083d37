import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, Handlers, Scope } from "../api.ts";
import type { Shared } from "../feature.ts";
import { goalTopic } from "./brief.ts";
import { saveQueueOnPause } from "./queued-messages.ts";

// The modules that run checks and reviews load on first use, and bring the shell parser with them.

/** Esc reaches the run's signal at once, and the charts only when the run has settled. */
function orEscape(job: AbortSignal, { signal }: ExtensionContext): AbortSignal {
  return signal ? AbortSignal.any([job, signal]) : job;
}

function examiner(scope: Scope): Promise<typeof import("./examine.ts")> {
  // Two runs of one check could fail each other, so a `/goal check` gives way.
  scope.job("check");
  return import("./examine.ts");
}

export function goalEffects(
  app: App,
  { briefing }: Shared,
): Handlers<"prepareGoal" | "runProofs" | "reviewClaim" | "recheck"> {
  briefing.add("goal", goalTopic(app));
  saveQueueOnPause(app);
  return {
    prepareGoal({ job }, scope) {
      const wanted = scope.job(job);
      // Inside the run, because Pi writes a new session's file only with its first message.
      return briefing.beforeRequest(wanted, async (ctx) => {
        const [signal, { cwd }] = [orEscape(wanted, ctx), ctx];
        const { runNewChecks } = await examiner(scope);
        const found = await runNewChecks(app, scope.world().goal.context, cwd, signal);
        if (!signal.aborted) scope.send({ type: "goal.prepared", job, ...found });
      });
    },

    async runProofs({ job }, scope) {
      const [signal, { cwd }] = [orEscape(scope.job(job), scope.ctx), scope.ctx];
      const { examine } = await examiner(scope);
      const found = await examine(app, scope.world().goal.context, cwd, signal);
      if (found) scope.send({ type: "proof.done", job, ...found });
    },

    async reviewClaim({ job }, scope) {
      const signal = orEscape(scope.job(job), scope.ctx);
      const { reviewClaim } = await import("../review/index.ts");
      await reviewClaim(app, scope, job, signal);
    },

    async recheck({ job }, scope) {
      const [signal, { cwd }] = [scope.job(job), scope.ctx];
      const { examine } = await examiner(scope);
      const found = await examine(app, scope.world().goal.context, cwd, signal, true);
      if (found) scope.send({ type: "goal.rechecked", job, ...found });
    },
  };
}
