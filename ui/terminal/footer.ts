import type { ExtensionContext, ReadonlyFooterDataProvider } from "@earendil-works/pi-coding-agent";
import type { App, TerminalServices } from "../../effects/api.ts";
import { cached } from "../components/cached.ts";
import { type Footer, renderFooter } from "../components/footer.ts";
import { workflowBadge } from "./badge.ts";
import { isSubscription } from "./billing.ts";
import { shortFolder } from "./folder.ts";

const CREDIT_POOLS: Record<string, string> = { plan: "(sub)", payg: "(payg)" };

/** Returns a reader of the Git branch, which Pi tells only to a footer. */
export function registerFooter(
  { pi, settings, workflows }: App,
  { figures, isFast }: TerminalServices,
): () => string | null {
  let host: ReadonlyFooterDataProvider | undefined;
  let redraw: (() => void) | undefined;
  let creditPool: string | undefined;

  function describe(ctx: ExtensionContext, data: ReadonlyFooterDataProvider): Footer {
    const { model } = ctx;
    const { totals, cacheHit, contextTokens, response } = figures(ctx);
    const routed =
      model?.api === "pi-virtual" && response ? ctx.modelRegistry.find(response.provider, response.model) : undefined;
    return {
      folder: shortFolder(ctx.cwd),
      branch: data.getGitBranch(),
      sessionName: pi.getSessionName(),
      totals,
      cacheHit,
      billing: creditPool ?? (isSubscription(ctx) ? "(sub)" : undefined),
      contextTokens,
      contextWindow: (routed ?? model)?.contextWindow ?? 0,
      autoCompacts: pi.getSettings().compaction?.enabled !== false,
      experimental: process.env.PI_EXPERIMENTAL === "1",
      provider: data.getAvailableProviderCount() > 1 ? model?.provider : undefined,
      model: model?.id ?? "no-model",
      thinking: model?.reasoning ? pi.getThinkingLevel() : undefined,
      routedTo: routed && [routed.id, response?.thinkingLevel].filter(Boolean).join(" • "),
      fast: isFast(model),
      workflow: workflowBadge(workflows.world()),
      statuses: [...data.getExtensionStatuses()].sort(([a], [b]) => a.localeCompare(b)).map(([, text]) => text),
    };
  }

  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui" || !settings.current.ui.footer) return;
    ctx.ui.setFooter((tui, theme, data) => {
      [host, redraw] = [data, () => tui.requestRender()];
      return cached(
        () => describe(ctx, data),
        (footer, width) => renderFooter(footer, width, theme),
      );
    });
  });
  workflows.subscribe(() => redraw?.());
  pi.on("after_provider_response", ({ status, headers }, { model }) => {
    if (status < 300 && model?.api === "pi-messages") creditPool = CREDIT_POOLS[headers["x-radius-credit-pool"] ?? ""];
  });
  pi.on("model_select", () => {
    creditPool = undefined;
  });
  return () => host?.getGitBranch() ?? null;
}
