import type { App, SessionServices } from "../api.ts";
import { sendAsUser } from "./send-as-user.ts";
import { piCompaction } from "./settings.ts";

export function createSessionServices(app: Pick<App, "pi" | "workflows" | "onRunEnd">): SessionServices {
  return {
    abort(ctx) {
      if (!ctx.isIdle()) ctx.abort();
    },
    async startNew(ctx) {
      ctx.abort();
      await ctx.waitForIdle();
      await ctx.newSession();
    },
    async quit(ctx) {
      ctx.abort();
      // Pi puts off quitting until a run ends, and a compaction is no run.
      if (!ctx.signal) await ctx.waitForIdle();
      ctx.shutdown();
    },
    async untilReady(ctx) {
      // A run that is stopping would drop the message, and a compaction refuses it.
      if (!app.workflows.world().run.matches("running")) await ctx.waitForIdle();
    },
    sendAsUser: (text, ctx) => sendAsUser(app, text, ctx),
    compaction: (model) => piCompaction(app.pi, model),
  };
}
