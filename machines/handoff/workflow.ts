import { workflow } from "../workflow.ts";
import { Handoff, type HandoffEffects, handoffChart } from "./chart.ts";

const UNDER_WAY = "A handoff is under way.";

export const handoff = workflow({
  chart: handoffChart,
  schema: Handoff,
  effects: {} as HandoffEffects,
  // It is the user's own, or must precede the next turn.
  priority: 10,
  needsIdlePi: true,
  imposes: (handoff) => handoff.matches("underWay") && { conditions: ["leaving"], reason: UNDER_WAY },
  refuses: (handoff, { type }) => type === "handoff.start" && handoff.matches("underWay") && UNDER_WAY,
  summary: (handoff) => `Handoff: ${handoff.matches("underWay") ? "under way" : "none"}`,
});
