import { workflow } from "../workflow.ts";
import { Compaction, type CompactionEffects, compactionChart, ROOMY } from "./chart.ts";

const WORTH_FREEING = 0.1;

export const compaction = workflow({
  chart: compactionChart,
  schema: Compaction,
  effects: {} as CompactionEffects,
  priority: 20,
  excludedBy: { "compaction.proposed": ["leaving"] },
  // In a small window Pi's reserve overlaps what it keeps, and it would compact after every request.
  refuses: (_compaction, event) =>
    event.type === "compaction.proposed" &&
    event.mayPutOff &&
    event.wouldFree < WORTH_FREEING &&
    event.filled < ROOMY &&
    "It would free too little.",
});
