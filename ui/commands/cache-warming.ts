import { calculateCost, type Usage } from "@earendil-works/pi-ai";
import type { CacheWarmingDecisionEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { formatCost, formatDuration } from "../../machines/rules/format.ts";
import { readJsonObject, updateJsonObject } from "../../persistence/files.ts";
import { projectFile } from "../../persistence/project-store.ts";

// Pi does the warming. This adds a project's veto and an account of what it cost.

const PREFERENCE = "cache-warming.json";

/** Why this project is not warmed, if it is not. A preference that cannot be read spends nothing. */
function veto(cwd: string): string | undefined {
  try {
    const { enabled = true } = readJsonObject(projectFile(cwd, PREFERENCE));
    return enabled === true ? undefined : "off for this project";
  } catch (error) {
    return `off, because ${messageOf(error)}`;
  }
}

/** A refresh saves something only when the next response reads the cache that it kept alive. */
function account({ sessionManager, modelRegistry }: ExtensionContext): string {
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
  if (count === 0) return "no refresh yet";
  const saving = `${avoided < cost ? "-" : ""}${formatCost(Math.abs(avoided - cost))}`;
  return `${count} ${count === 1 ? "refresh" : "refreshes"} · cost ${formatCost(cost)} · estimated saving ${saving}`;
}

export function registerCacheWarming(app: App): void {
  let last: (CacheWarmingDecisionEvent & { at: number; vetoed: boolean }) | undefined;

  function lines(ctx: ExtensionContext): string[] {
    const mode = app.pi.getSettings().cacheWarming;
    const state =
      veto(ctx.cwd) ??
      (mode === "off" ? "off in Pi's settings" : ctx.model?.promptCache ? "on" : "not available for this model");
    const summary = `Cache warming: ${state} · ${account(ctx)}`;
    if (!last) return [summary];
    const verdict = last.vetoed ? "stop (off for this project)" : last.action;
    const stakes = `a refresh costs ${formatCost(last.warmCost)}, a miss ${formatCost(last.missCost)}`;
    return [summary, `  Last decision ${formatDuration(Date.now() - last.at)} ago: ${verdict} · ${stakes}`];
  }

  app.pi.on("cache_warming_decision", (decision, ctx) => {
    last = { ...decision, at: Date.now(), vetoed: veto(ctx.cwd) !== undefined };
    return last.vetoed ? { action: "stop" } : undefined;
  });
  app.statusSection({ lines });
  app.command("cache-warm", {
    description: "Show or switch Pi's cache warming for this project",
    words: { status: "Show its cost and saving", on: "Leave it to Pi", off: "Never warm in this project" },
    async run(args, ctx) {
      if (/^(on|off)$/i.test(args)) {
        await updateJsonObject(projectFile(ctx.cwd, PREFERENCE), (json) => {
          json.enabled = /on/i.test(args);
        });
      } else if (!/^(status)?$/i.test(args)) throw new Error("Usage: /cache-warm [status|on|off]");
      app.notify(ctx, lines(ctx).join("\n"));
    },
  });
}
