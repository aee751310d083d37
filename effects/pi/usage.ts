import type { Usage } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Unstamped } from "../../machines/world.ts";

/** What a request counts against a goal's budgets. Cache writes are input that was not cached. */
export function spent({ input, cacheWrite, output, cost }: Usage, answered = false): Unstamped {
  return { type: "usage.spent", tokens: input + cacheWrite + output, cost: cost.total, answered };
}

/** Adds a request of ours to the session's cost. */
export function bill(
  pi: ExtensionAPI,
  kind: string,
  model: { provider: string; id: string } | undefined,
  usage: Usage,
): void {
  if (model && usage.totalTokens > 0) pi.appendUsage({ kind, provider: model.provider, model: model.id, usage });
}
