import type { Usage } from "@earendil-works/pi-ai";
import type { Unstamped } from "../machines/world.ts";

/** What a request counts against a goal's budgets. Cache writes are input that was not cached. */
export function spent({ input, cacheWrite, output, cost }: Usage, answered = false): Unstamped {
  return { type: "usage.spent", tokens: input + cacheWrite + output, cost: cost.total, answered };
}
