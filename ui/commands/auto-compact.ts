import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";

export function registerAutoCompactCommand({ session, settings, command, notify, statusSection }: App): void {
  function describe({ model }: ExtensionContext): string {
    const { enabled, percentRemaining } = settings.current.autoCompaction;
    const own = session.compaction(model);
    if (!own.enabled) return "off, because Pi's own compaction is off (see /settings)";
    if (!enabled) return "off; Pi compacts at its own reserve";
    if (percentRemaining === 0) return "on, at Pi's own reserve (0%)";
    const reserve = model?.contextWindow ? Math.round((100 * own.reserveTokens) / model.contextWindow) : 0;
    return reserve > percentRemaining
      ? `on, at Pi's own reserve: ${reserve}% of this model's context, which comes before your ${percentRemaining}%`
      : `on, at ${percentRemaining}% of the context remaining`;
  }

  statusSection({ lines: (ctx) => [`Auto-compaction: ${describe(ctx)}`] });
  command("auto-compact", {
    description: "Show or change when the context is compacted",
    words: { status: "Show the setting", on: "Compact at the threshold", off: "Leave it to Pi" },
    async run(args, ctx) {
      const word = args.toLowerCase();
      const percent = Number(/^(\d{1,3}) ?%?$/.exec(word)?.[1]);
      if (word === "on" || word === "off") await settings.set("autoCompaction.enabled", word === "on");
      else if (percent <= 100) await settings.set("autoCompaction.percentRemaining", percent);
      else if (word && word !== "status")
        throw new Error(`Usage: /auto-compact [status|on|off|<0-100>]; found "${args}".`);
      notify(ctx, `Auto-compaction is ${describe(ctx)}.`);
    },
  });
}
