import type { App } from "../../persistence/app.ts";

export function registerStatecraftCommand(app: App): void {
  app.command("statecraft", {
    description: "Change statecraft's settings",
    async run(args, ctx) {
      if (args) throw new Error(`/statecraft does not know "${args}". By itself it opens the settings.`);
      const { openSettings } = await import("./settings.ts");
      await openSettings(app, ctx);
    },
  });
}
