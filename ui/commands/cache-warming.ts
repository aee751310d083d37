import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, CacheWarming } from "../../effects/api.ts";
import { formatCost, formatDuration } from "../../machines/rules/format.ts";

function balanceText({ count, cost, avoided }: ReturnType<CacheWarming["balance"]>): string {
  if (count === 0) return "no refresh yet";
  const saving = `${avoided < cost ? "-" : ""}${formatCost(Math.abs(avoided - cost))}`;
  return `${count} ${count === 1 ? "refresh" : "refreshes"} · cost ${formatCost(cost)} · estimated saving ${saving}`;
}

export function registerCacheWarming(app: App, warming: CacheWarming): void {
  function lines(ctx: ExtensionContext): string[] {
    const mode = app.pi.getSettings().cacheWarming;
    const state =
      warming.veto(ctx.cwd) ??
      (mode === "off" ? "off in Pi's settings" : ctx.model?.promptCache ? "on" : "not available for this model");
    const summary = `Cache warming: ${state} · ${balanceText(warming.balance(ctx))}`;
    const last = warming.lastDecision();
    if (!last) return [summary];
    const verdict = last.vetoed ? "stop (off for this project)" : last.action;
    const stakes = `a refresh costs ${formatCost(last.warmCost)}, a miss ${formatCost(last.missCost)}`;
    return [summary, `  Last decision ${formatDuration(Date.now() - last.at)} ago: ${verdict} · ${stakes}`];
  }

  app.statusSection({ lines });
  app.command("cache-warm", {
    description: "Show or switch Pi's cache warming for this project",
    words: { status: "Show its cost and saving", on: "Leave it to Pi", off: "Never warm in this project" },
    async run(args, ctx) {
      if (/^(on|off)$/i.test(args)) await warming.setEnabled(ctx.cwd, /on/i.test(args));
      else if (!/^(status)?$/i.test(args)) throw new Error("Usage: /cache-warm [status|on|off]");
      app.notify(ctx, lines(ctx).join("\n"));
    },
  });
}
