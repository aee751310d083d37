import { DEFAULT_TURNS, type Goal, type Limits } from "./context.ts";

export type LimitCause = `${"turn" | "token" | "cost" | "time"}-limit`;

export function reachedLimit({ used, limits }: Pick<Goal, "used" | "limits">): LimitCause | null {
  if (limits.cost !== null && used.cost >= limits.cost) return "cost-limit";
  if (limits.tokens !== null && used.tokens >= limits.tokens) return "token-limit";
  if (limits.ms !== null && used.ms >= limits.ms) return "time-limit";
  return used.turns >= limits.turns ? "turn-limit" : null;
}

/** A budget of which four fifths are spent, if there is one. */
export function nearlySpent({ used, limits }: Goal): string | undefined {
  const names = { cost: "cost", tokens: "token", ms: "time" } as const;
  const budget = (["cost", "tokens", "ms"] as const).find((key) => used[key] >= 0.8 * (limits[key] ?? Infinity));
  return budget && names[budget];
}

/** The working time that is left at `now`, while the goal's clock runs. */
export function msLeft({ used, limits, since }: Goal, now: number): number {
  return (limits.ms ?? Number.POSITIVE_INFINITY) - used.ms - (now - since);
}

/** The limits after a resume, which grants more turns only when none is left and it names no total. */
export function resumedLimits({ used, limits }: Goal, totals: Partial<Limits>): Limits {
  const turns = used.turns >= limits.turns ? used.turns + DEFAULT_TURNS : limits.turns;
  return { ...limits, turns, ...totals };
}
