import type { App } from "../../persistence/app.ts";

export function registerAutoCompactCommand({ pi, settings, command, notify, statusSection }: App): void {
  function describe(): string {
    const { enabled, percentRemaining } = settings.current.autoCompaction;
    if (pi.getSettings().compaction?.enabled === false)
      return "off, because Pi's own compaction is off (see /settings)";
    if (!enabled) return "off; Pi compacts at its own reserve";
    return percentRemaining === 0
      ? "on, at Pi's own reserve (0%)"
      : `on, at ${percentRemaining}% of the context remaining`;
  }

  statusSection({ lines: () => [`Auto-compaction: ${describe()}`] });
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
      notify(ctx, `Auto-compaction is ${describe()}.`);
    },
  });
}
