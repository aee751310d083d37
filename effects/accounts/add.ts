import type { AuthType, Provider } from "@earendil-works/pi-ai";
import { createModels } from "@earendil-works/pi-ai/models";
import { type ExtensionContext, SettingsManager } from "@earendil-works/pi-coding-agent";
import { ACCOUNT_NAME, OWN_LOGIN } from "../../machines/rules/account-ids.ts";
import { plural } from "../../machines/rules/format.ts";
import { type Account, readAccounts, updateAccounts } from "../../persistence/accounts.ts";
import type { Request } from "./command.ts";
import { Cancelled, input, pick, withLoginDialog } from "./dialogs.ts";
import { requireKeychain } from "./keychain.ts";

export const METHOD_NAMES: Record<AuthType, string> = { oauth: "OAuth", api_key: "API key" };

function methodsOf({ auth }: Provider): AuthType[] {
  return [...(auth.oauth ? ["oauth" as const] : []), ...(auth.apiKey?.login ? ["api_key" as const] : [])];
}

export function describeProvider(provider: Provider): string {
  const methods = methodsOf(provider).map((method) => METHOD_NAMES[method]);
  return `${provider.id} · ${plural(provider.getModels().length, "model")} · ${methods.join(" or ")}`;
}

async function chooseProvider(ctx: ExtensionContext, typed: string | undefined): Promise<Provider> {
  const providers = [...new Set(ctx.modelRegistry.getAll().map(({ provider }) => provider))]
    .sort()
    .flatMap((id) => ctx.modelRegistry.getProvider(id) ?? [])
    .filter((provider) => methodsOf(provider).length > 0);
  if (typed === undefined) return pick(ctx, "Add an account for", providers, describeProvider);
  const provider = providers.find(({ id }) => id.toLowerCase() === typed);
  if (!provider) throw new Error(`Pi can log in to these providers only: ${providers.map(({ id }) => id).join(", ")}.`);
  return provider;
}

/** Logs in under a new name, or again under an old one. Nothing is stored until the login has succeeded. */
export async function add({ app, conversation, ctx }: Request, typed?: string, typedName?: string): Promise<string> {
  if (!ctx.hasUI) throw new Error("Logging in needs dialogs. Run /account add in an interactive Pi.");
  const provider = await chooseProvider(ctx, typed);
  await requireKeychain();
  const name = typedName ?? (await input(ctx, `A name for this ${provider.name} account`, "work")).toLowerCase();
  // The name is not repeated, in case it is a key pasted too early.
  if (!new RegExp(`^${ACCOUNT_NAME}$`).test(name) || name === OWN_LOGIN) {
    throw new Error(
      `An account's name is up to 32 letters, digits, dots, dashes or underscores, and not "${OWN_LOGIN}".`,
    );
  }
  const taken = new Error(`There is already an account named ${name}. Choose another name.`);
  const old = readAccounts().find((account) => account.name === name);
  if (old && old.provider !== provider.id) throw taken;
  if (old && !(await ctx.ui.confirm(`Log in to ${name} again?`, "The new login replaces the stored one."))) {
    throw new Cancelled();
  }
  const method = await pick(ctx, "Log in with", methodsOf(provider), (type) => METHOD_NAMES[type]);

  // A private collection, whose store is in memory.
  const models = createModels();
  models.setProvider(provider);
  const getDeviceId = (): string => SettingsManager.create(ctx.cwd).getOrCreateDeviceId();
  const credential = await withLoginDialog(app, ctx, `${provider.name} as ${name}`, (interaction) =>
    models.login(provider.id, method, interaction, { getDeviceId }),
  );

  const granted = provider.filterModels?.(provider.getModels(), credential).map(({ id }) => id);
  const account: Account = { name, provider: provider.id, method, item: old?.item ?? crypto.randomUUID() };
  if (granted && granted.length < provider.getModels().length) account.granted = granted;
  const keychain = await conversation.keychain(account);
  await keychain.save(credential);
  try {
    await updateAccounts((accounts) => {
      const others = accounts.filter(({ item }) => item !== account.item);
      if (others.some((other) => other.name === name)) throw taken;
      return [...others, account];
    });
  } catch (error) {
    if (!old) await keychain.delete();
    throw error;
  }
  await conversation.publish(ctx);
  return `Saved account ${name} for ${provider.id}. To use it in this conversation: /account use ${name}`;
}
