import type { App } from "../../effects/api.ts";

export function registerNotification(app: App): void {
  app.command("notification", {
    description: "Choose whether the bell rings when work ends or needs you",
    words: { on: "Ring the bell", off: "Stay silent", status: "Say whether it rings" },
    async run(args, ctx) {
      const rings = (): boolean => app.settings.current.completionSound;
      let choice: string | undefined = args;
      if (!args && ctx.hasUI) {
        choice = await ctx.ui.select("Completion sound", rings() ? ["On (current)", "Off"] : ["On", "Off (current)"]);
        choice = choice?.replace(" (current)", "");
      }
      if (choice === undefined) return;
      if (/^(on|off)$/i.test(choice)) await app.settings.set("completionSound", /on/i.test(choice));
      else if (!/^(status)?$/i.test(choice)) throw new Error("Usage: /notification [on|off|status]");
      app.notify(ctx, `The completion sound is ${rings() ? "on: the bell rings when work ends or needs you" : "off"}.`);
    },
  });
}
