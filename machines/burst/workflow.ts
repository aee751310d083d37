import { reasonOf } from "../loop/context.ts";
import type { LoopEffects } from "../loop/setup.ts";
import { workflow } from "../workflow.ts";
import { Burst, burstChart } from "./chart.ts";

/** Why the last burst stopped, or what this one waits for. */
export const burstReasonOf = (burst: Burst): string | null => reasonOf(burst, "nudge");

export const burst = workflow({
  chart: burstChart,
  schema: Burst,
  effects: {} as LoopEffects,
  priority: 50,
  excludedBy: { "burst.start": ["turns-taken", "read-only", "leaving"] },
  status: ({ context, value }) => ({
    burst: {
      state: value === "off" ? ("off" as const) : ("on" as const),
      nudges: context.nudges,
      reason: burstReasonOf(context),
    },
  }),
  summary({ context, value }) {
    const reason = burstReasonOf(context);
    return `Go-on: ${value === "off" ? "off" : "on"}${context.nudges > 0 ? `, ${context.nudges} nudged` : ""}${reason ? ` (${reason})` : ""}`;
  },
  headline(state, context) {
    const reason = burstReasonOf(context);
    if (state !== "off")
      return reason
        ? { tone: "waiting", text: `Burst waiting: ${reason}` }
        : { tone: "running", text: "Burst running" };
    return reason
      ? { tone: context.stop?.cause === "done" ? "done" : "stopped", text: `Burst off: ${reason}` }
      : undefined;
  },
});
