import { workflow } from "../workflow.ts";
import { Compaction, type CompactionEffects, compactionChart, ROOMY } from "./chart.ts";

const WORTH_FREEING = 0.1;

export const compaction = workflow({
  chart: compactionChart,
  schema: Compaction,
  effects: {} as CompactionEffects,
  priority: 20,
  excludedBy: { "compaction.proposed": ["leaving", "budget-spent"], "compaction.boundary": ["budget-spent"] },
  refuses(_compaction, event) {
    if (event.type !== "compaction.proposed") return null;
    // Pi asks again before the next request, if there ever is one.
    if (event.workHasStopped) return "The work has stopped.";
    // In a small window Pi's reserve overlaps what it keeps, and it would compact after every request.
    return event.mayPutOff && event.wouldFree < WORTH_FREEING && event.filled < ROOMY && "It would free too little.";
  },
});
