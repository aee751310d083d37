import type { Loop } from "./context.ts";

type Budget = Pick<Loop, "used" | "limits">;

export function spentBudget({ used, limits }: Budget): "cost-limit" | "token-limit" | "time-limit" | null {
  if (limits.cost !== null && used.cost >= limits.cost) return "cost-limit";
  if (limits.tokens !== null && used.tokens >= limits.tokens) return "token-limit";
  return limits.ms !== null && used.ms >= limits.ms ? "time-limit" : null;
}

export function reachedLimit(budget: Budget): ReturnType<typeof spentBudget> | "turn-limit" {
  return spentBudget(budget) ?? (budget.used.turns >= budget.limits.turns ? "turn-limit" : null);
}

/** A budget of which four fifths are spent, if there is one. */
export function nearlySpent({ used, limits }: Budget): string | undefined {
  const names = { cost: "cost", tokens: "token", ms: "time" } as const;
  const budget = (["cost", "tokens", "ms"] as const).find((key) => used[key] >= 0.8 * (limits[key] ?? Infinity));
  return budget && names[budget];
}

/** The working time that is left at `now`, while the clock runs. */
export function msLeft({ used, limits, since }: Loop, now: number): number {
  return (limits.ms ?? Number.POSITIVE_INFINITY) - used.ms - (now - since);
}
