import type { App } from "../../persistence/app.ts";

export function registerSessionCommands(app: App): void {
  app.command("clear", {
    description: "Start a new session, after confirming",
    async run(args, ctx) {
      if (args) throw new Error("Usage: /clear");
      const consequence = `${ctx.isIdle() ? "" : "The work under way stops. "}This session stays in /resume.`;
      if (ctx.hasUI && !(await ctx.ui.confirm("Start a new session?", consequence))) return;
      ctx.abort();
      await ctx.waitForIdle();
      await ctx.newSession();
    },
  });
  app.command("exit", {
    description: "Stop any work and quit Pi",
    run(args, ctx) {
      if (args) throw new Error("Usage: /exit");
      ctx.abort();
      ctx.shutdown();
    },
  });
}
