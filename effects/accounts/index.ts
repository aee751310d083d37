import type { App } from "../../persistence/app.ts";
import { Conversation } from "./conversation.ts";

export function registerAccounts(app: App): void {
  const { pi } = app;
  const conversation = new Conversation(app);

  pi.on("session_start", ({ reason }, ctx) => conversation.restore(ctx, reason));
  pi.on("session_tree", (_event, ctx) => conversation.restore(ctx, "tree"));
  pi.on("model_select", ({ model }, ctx) => conversation.follow(ctx, model));
  pi.on("session_shutdown", () => conversation.settled());

  app.command("account", {
    description: "Keep several logins for a provider, and choose one for this conversation",
    words: {
      list: "Show the accounts, by provider",
      add: "Log in to a provider under a name",
      use: "Use an account in this conversation",
      disable: "Keep an account out of this conversation",
      enable: "Offer a disabled account again",
      remove: "Delete an account and its secret",
    },
    run: async (args, ctx) => (await import("./command.ts")).runAccountCommand({ app, conversation, ctx }, args),
  });
  app.statusSection({
    lines(ctx) {
      const name = conversation.describe(ctx.model);
      return name ? [`Account: ${name}`] : [];
    },
  });
}
