import { basename } from "node:path";
import type { App } from "../../effects/api.ts";

export function registerStatecraftCommand(app: App): void {
  const { settings } = app;

  app.command("statecraft", {
    description: "Change statecraft's settings",
    async run(args, ctx) {
      if (args)
        throw new Error(`/statecraft does not know "${args}". Usage: /statecraft [config|hooks|inspect|system-prompt]`);
      const { openSettings } = await import("./settings.ts");
      await openSettings(app, ctx);
    },
  });

  app.command("statecraft config", {
    description: "Show each setting and where it came from",
    run(args, ctx) {
      if (args) throw new Error(`Usage: /statecraft config. To change a setting, edit ${settings.path} and /reload.`);
      const rows = settings.effective.map(
        ({ path, value, source }) => `  ${path} = ${JSON.stringify(value)} (${basename(source)})`,
      );
      app.notify(ctx, [`Settings: ${settings.path}`, ...rows, ...settings.problems].join("\n"));
    },
  });
}
