import type { App } from "../../effects/api.ts";

export function registerSessionCommands(app: App): void {
  app.command("clear", {
    description: "Start a new session, after confirming",
    async run(args, ctx) {
      if (args) throw new Error("Usage: /clear");
      const consequence = `${ctx.isIdle() ? "" : "The work under way stops. "}This session stays in /resume.`;
      if (ctx.hasUI && !(await ctx.ui.confirm("Start a new session?", consequence))) return;
      await app.session.startNew(ctx);
    },
  });
  app.command("exit", {
    description: "Stop any work and quit Pi",
    async run(args, ctx) {
      if (args) throw new Error("Usage: /exit");
      await app.session.quit(ctx);
    },
  });
}
