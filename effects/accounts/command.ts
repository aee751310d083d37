import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { accountId, OWN_LOGIN, providerOf } from "../../machines/rules/account-ids.ts";
import { plural } from "../../machines/rules/format.ts";
import { findAccount, readAccounts, updateAccounts } from "../../persistence/accounts.ts";
import type { App } from "../api.ts";
import { add, describeProvider, METHOD_NAMES } from "./add.ts";
import { modelsOf } from "./alias.ts";
import type { Conversation } from "./conversation.ts";
import { Cancelled, pick } from "./dialogs.ts";

export interface Request {
  app: App;
  conversation: Conversation;
  ctx: ExtensionContext;
}

const USAGE =
  "Usage: /account [list | add <provider> [name] | use <name> | disable <name> | enable <name> | remove <name>]";

function list({ conversation, ctx }: Request): string {
  const accounts = readAccounts();
  if (accounts.length === 0) return "No accounts yet. /account add lists Pi's providers and logs in to one.";
  const width = Math.max(OWN_LOGIN.length, ...accounts.map(({ name }) => name.length));
  const row = (id: string, name: string, ...facts: (string | false)[]): string => {
    const used = ctx.model?.provider === id;
    return `${used ? "●" : " "} ${name.padEnd(width)}  ${[...facts, used && "in use"].filter(Boolean).join(" · ")}`;
  };
  const groups = [...Map.groupBy(accounts, ({ provider }) => provider)].map(([id, group]) => {
    const provider = ctx.modelRegistry.getProvider(id);
    return [
      provider ? describeProvider(provider) : `${id} · unknown to this Pi`,
      ...(ctx.modelRegistry.getProviderAuthStatus(id).configured ? [row(id, OWN_LOGIN, "Pi's own login")] : []),
      ...group.map(({ name, method, granted }) =>
        row(
          accountId(id, name),
          name,
          METHOD_NAMES[method],
          granted !== undefined && plural(granted.length, "model"),
          conversation.isDisabled(name) && "disabled",
        ),
      ),
    ].join("\n");
  });
  return groups.sort().join("\n\n");
}

async function useOwnLogin({ app, conversation, ctx }: Request): Promise<string> {
  if (ctx.model && conversation.accountFor(ctx.model)) {
    const provider = providerOf(ctx.model.provider);
    const own = ctx.modelRegistry.find(provider, ctx.model.id);
    if (!own || !(await app.pi.setModel(own))) {
      throw new Error(`Pi has no login of its own for ${provider}. Run /login, or choose another model with /model.`);
    }
  }
  return "This conversation uses Pi's own login.";
}

async function use(request: Request, name: string): Promise<string> {
  if (name === OWN_LOGIN) return useOwnLogin(request);
  const { app, conversation, ctx } = request;
  const account = findAccount(name);
  if (conversation.isDisabled(name)) throw new Error(`Account ${name} is disabled here. Run /account enable ${name}.`);
  await (await conversation.keychain(account)).read();
  await conversation.publish(ctx);

  const models = modelsOf(ctx.modelRegistry, account);
  if (models.length === 0) throw new Error(`Pi has no models of ${account.provider} for account ${name}.`);
  const same = models.find(({ id }) => id === ctx.model?.id);
  // Prices differ too much to guess.
  if (!same && models.length > 1 && !ctx.hasUI) {
    throw new Error(`Account ${name} lacks the current model. Start Pi with --model ${account.provider}/<model>.`);
  }
  const model = same ?? (await pick(ctx, `Which model of ${account.provider}?`, models, ({ id }) => id));
  if (!(await app.pi.setModel(model))) throw new Error(`Pi did not accept ${model.provider}/${model.id}. Try again.`);
  return `This conversation uses account ${name}, with ${model.id}.`;
}

function stranded({ conversation, ctx }: Request, name: string): string {
  return conversation.accountFor(ctx.model) === name
    ? " Nothing is sent until you choose with /account use <name>."
    : "";
}

async function disable(request: Request, name: string): Promise<string> {
  await request.conversation.setDisabled(request.ctx, findAccount(name).name, true);
  return `Account ${name} is disabled in this conversation.${stranded(request, name)}`;
}

async function enable({ conversation, ctx }: Request, name: string): Promise<string> {
  await conversation.setDisabled(ctx, findAccount(name).name, false);
  return `Account ${name} is enabled in this conversation.`;
}

async function remove(request: Request, name: string): Promise<string> {
  const { conversation, ctx } = request;
  const account = findAccount(name);
  const warning = "Its secret is deleted from the keychain, for every conversation.";
  if (!ctx.hasUI) throw new Error("Removing an account needs your confirmation. Do it in an interactive Pi.");
  if (!(await ctx.ui.confirm(`Remove account ${name}?`, warning))) throw new Cancelled();
  // The secret first: if that fails, the account is still listed and can be removed later.
  await (await conversation.keychain(account)).delete();
  await updateAccounts((accounts) => accounts.filter(({ item }) => item !== account.item));
  await conversation.setDisabled(ctx, name, false);
  return `Removed account ${name}.${stranded(request, name)}`;
}

const byName = new Map(Object.entries({ use, disable, enable, remove }));

function dispatch(request: Request, args: string): string | Promise<string> {
  const [verb, first, second, ...extra] = args.toLowerCase().split(/\s+/);
  if (!verb || (verb === "list" && !first)) return list(request);
  if (verb === "add" && extra.length === 0) return add(request, first, second);
  const act = byName.get(verb);
  if (!act || !first || second) throw new Error(USAGE);
  if (first === OWN_LOGIN && act !== use) throw new Error("That is Pi's own login, which /login and /logout manage.");
  return act(request, first);
}

export async function runAccountCommand(request: Request, args: string): Promise<void> {
  try {
    request.app.notify(request.ctx, await dispatch(request, args));
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    request.app.notify(request.ctx, "Cancelled. Nothing was changed.");
  }
}
