import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, FastMode } from "../../effects/api.ts";

export function registerCodexFast(app: App, fast: FastMode): void {
  function describe({ model }: ExtensionContext): string {
    if (!fast.isOn()) return "Codex fast mode is off.";
    const factor = fast.priceFactor(model);
    if (factor === null) return "Codex fast mode is on, but applies only to Codex and OpenAI models, not this one.";
    return `Codex fast mode is on until Pi exits: priority requests, at ${factor} times the price.`;
  }

  app.command("codex-fast", {
    description: "Toggle the priority service tier on Codex requests",
    words: { status: "Say whether it is on" },
    run(args, ctx) {
      if (!/^(status)?$/i.test(args)) throw new Error("Usage: /codex-fast [status]");
      if (!args) fast.toggle();
      app.notify(ctx, describe(ctx));
    },
  });
  app.statusSection({ lines: (ctx) => (fast.isOn() ? [describe(ctx)] : []) });
}
