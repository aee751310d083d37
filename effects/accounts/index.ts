import { OWN_LOGIN } from "../../machines/rules/account-ids.ts";
import { readAccounts } from "../../persistence/accounts.ts";
import type { App } from "../api.ts";
import { Conversation } from "./conversation.ts";

const VERBS = {
  list: "Show the accounts, by provider",
  add: "Log in to a provider under a name",
  use: "Use an account in this conversation",
  disable: "Keep an account out of this conversation",
  enable: "Offer a disabled account again",
  remove: "Delete an account and its secret",
};

/** Each account, after the verbs that can act on it now. */
function namesAfterVerbs(conversation: Conversation): Record<string, string> {
  const phrases = readAccounts().flatMap(({ name, provider }) => {
    const verbs = conversation.isDisabled(name) ? ["enable", "remove"] : ["use", "disable", "remove"];
    return verbs.map((verb) => [`${verb} ${name}`, provider]);
  });
  return { ...Object.fromEntries(phrases), [`use ${OWN_LOGIN}`]: "Pi's own login" };
}

export function registerAccounts(app: App): void {
  const { pi } = app;
  const conversation = new Conversation(app);

  pi.on("session_start", ({ reason }, ctx) => conversation.restore(ctx, reason));
  pi.on("session_tree", (_event, ctx) => conversation.restore(ctx, "tree"));
  pi.on("model_select", ({ model }, ctx) => conversation.follow(ctx, model));
  pi.on("session_shutdown", () => conversation.settled());

  app.command("account", {
    description: "Keep several logins for a provider, and choose one for this conversation",
    get words() {
      return { ...VERBS, ...namesAfterVerbs(conversation) };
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
