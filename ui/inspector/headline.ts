import type { Burst } from "../../machines/burst/chart.ts";
import { burstReasonOf } from "../../machines/burst/reason.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { reasonOf } from "../../machines/goal/reason.ts";
import type { Headline } from "./protocol.ts";

function goalHeadline(state: string, goal: Goal): Headline {
  if (state === "none") return { tone: "idle", text: "No goal" };
  const reason = reasonOf(goal);
  if (reason === null) return { tone: "running", text: "Goal running" };
  if (!goal.stop) return { tone: "waiting", text: `Goal waiting: ${reason}` };
  if (state === "handedOff") return { tone: "done", text: `Goal ${reason}` };
  return { tone: state === "complete" ? "done" : "stopped", text: `Goal ${state.split(".")[1] ?? state}: ${reason}` };
}

function burstHeadline(state: string, burst: Burst): Headline | undefined {
  if (state !== "off") return { tone: "running", text: "Burst running" };
  if (!burst.stop) return undefined;
  return { tone: burst.stop.cause === "complete" ? "done" : "stopped", text: `Burst off: ${burstReasonOf(burst)}` };
}

/** How a goal or burst stands, in a line. Not `statusOf`, whose snapshots are too slow to rebuild for every entry. */
export function headlineOf(chart: string, state: string, context: object): Headline | undefined {
  if (chart === "goal") return goalHeadline(state, context as Goal);
  return chart === "burst" ? burstHeadline(state, context as Burst) : undefined;
}
