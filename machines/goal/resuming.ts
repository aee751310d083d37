import { type Limits, reasonOf } from "../loop/context.ts";
import { reachedLimit } from "../loop/limits.ts";
import { STOPS } from "../stops.ts";
import { DEFAULT_TURNS, type Goal } from "./context.ts";

/** The limits after a resume, which grants more turns only when none is left and it names no total. */
export function resumedLimits({ used, limits }: Goal, totals: Partial<Limits>): Limits {
  const turns = used.turns >= limits.turns ? used.turns + DEFAULT_TURNS : limits.turns;
  return { ...limits, turns, ...totals };
}

/** Why the goal could not take a turn after that resume, with the remedy; null if it could. */
export function limitRefusal(goal: Goal, totals: Partial<Limits>): string | null {
  const resumed = { ...goal, limits: resumedLimits(goal, totals) };
  const cause = reachedLimit(resumed);
  if (!cause) return null;
  const reason = reasonOf({ ...resumed, stop: { cause, detail: "", at: 0 } }, "turn");
  return `Not resumed: ${reason}. Give a higher total with /goal resume ${STOPS[cause].option}.`;
}
