import { calculateCost, type Usage } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import { readJsonObject, updateJsonObject } from "../../persistence/files.ts";
import { projectFile } from "../../persistence/project-store.ts";
import type { App, CacheWarming } from "../api.ts";

// Pi does the warming. This adds a project's veto and an account of what it cost.

const PREFERENCE = "cache-warming.json";

/** A preference that cannot be read spends nothing. */
function veto(cwd: string): string | undefined {
  try {
    const { enabled = true } = readJsonObject(projectFile(cwd, PREFERENCE));
    return enabled === true ? undefined : "off for this project";
  } catch (error) {
    return `off, because ${messageOf(error)}`;
  }
}

/** A refresh saves something only when the next response reads the cache that it kept alive. */
function balance({ sessionManager, modelRegistry }: ExtensionContext): ReturnType<CacheWarming["balance"]> {
  let [count, cost, avoided, warmed] = [0, 0, 0, false];
  for (const entry of sessionManager.getEntries()) {
    if (entry.type === "usage" && entry.kind === "cache_warm") {
      [count, cost, warmed] = [count + 1, cost + entry.usage.cost.total, true];
    } else if (warmed && entry.type === "message" && entry.message.role === "assistant") {
      const { usage, provider, model: id, stopReason } = entry.message;
      const model = modelRegistry.find(provider, id);
      warmed = stopReason === "error";
      if (!model) continue;
      const price = (change: Partial<Usage>): number =>
        calculateCost(model, { ...structuredClone(usage), ...change }).total;
      const missed = model.cost.cacheWrite > 0 ? "cacheWrite" : "input";
      avoided += price({ cacheRead: 0, [missed]: usage[missed] + usage.cacheRead }) - price({});
    }
  }
  return { count, cost, avoided };
}

export function cacheWarmingEffects({ pi }: App): { services: CacheWarming } {
  let last: ReturnType<CacheWarming["lastDecision"]>;

  pi.on("cache_warming_decision", (decision, ctx) => {
    last = { ...decision, at: Date.now(), vetoed: veto(ctx.cwd) !== undefined };
    return last.vetoed ? { action: "stop" } : undefined;
  });

  return {
    services: {
      veto,
      balance,
      lastDecision: () => last,
      setEnabled: (cwd, enabled) =>
        updateJsonObject(projectFile(cwd, PREFERENCE), (json) => {
          json.enabled = enabled;
        }),
    },
  };
}
