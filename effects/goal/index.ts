import type { GoalServices, Handlers } from "../../persistence/app.ts";
import type { Briefing } from "../briefing.ts";
import { goalTopic } from "./brief.ts";

export function goalEffects(goals: GoalServices, briefing: Briefing): Handlers<"runProofs"> {
  briefing.add("goal", goalTopic);
  return {
    async runProofs({ ticket }, { ctx, job, send, world }) {
      // Esc reaches the run's signal at once, and the charts only when the run has settled.
      const signal = AbortSignal.any([job("proofs"), ...(ctx.signal ? [ctx.signal] : [])]);
      // Two runs of one check could fail each other, so a `/goal check` gives way.
      job("check");
      const result = await goals.prove(world().goal.context, ctx, signal);
      if (result) send({ type: "proof.done", ticket, ...result });
    },
  };
}
