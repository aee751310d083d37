import type { SnapshotFrom } from "xstate";
import { workflow } from "../workflow.ts";
import { Semantic, type SemanticEffects, semanticChart } from "./chart.ts";

const stateOf = (semantic: SnapshotFrom<typeof semanticChart>): "on" | "off" => (semantic.matches("on") ? "on" : "off");

export const semantic = workflow({
  chart: semanticChart,
  schema: Semantic,
  effects: {} as SemanticEffects,
  imposes: (semantic) =>
    semantic.matches("on") && {
      conditions: ["tools-locked"],
      reason: "Semantic mode is on. Leave it with /semantic off.",
    },
  excludedBy: { "semantic.enter": ["tools-locked", "leaving"] },
  lock: "on",
  movesWithHandoff: () => true,
  status: (semantic) => ({ semantic: { state: stateOf(semantic) } }),
  summary: (semantic) => `Semantic mode: ${stateOf(semantic)}`,
});
