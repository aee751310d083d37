import type { Api, AuthResult, Model, Provider, ProviderAuth } from "@earendil-works/pi-ai";
import { createModels } from "@earendil-works/pi-ai/models";
import type { ModelRegistry } from "@earendil-works/pi-coding-agent";
import { accountId } from "../../machines/rules/account-ids.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { type Account, findAccount } from "../../persistence/accounts.ts";
import type { Keychain } from "./keychain.ts";
import { relay } from "./relay.ts";

export interface AliasHost {
  /** Undefined until the session starts. */
  registry: ModelRegistry | undefined;
  /** The account behind an id, unless it is removed or disabled. */
  offered(id: string): Account | undefined;
  isDisabled(name: string): boolean;
  /** Whether the user's settings or `--models` name this id. */
  isPreferred(id: string): boolean;
  /** Stands in for the registry until then. */
  cachedModels(provider: string): Model<Api>[];
  keychain(account: Account): Promise<Keychain>;
}

/** An account's models, from Pi's current catalog. */
export function modelsOf(registry: ModelRegistry, { provider, name, granted }: Account): Model<Api>[] {
  return (registry.getProvider(provider)?.getModels() ?? [])
    .filter(({ id }) => granted?.includes(id) ?? true)
    .map((model) => ({ ...model, provider: accountId(provider, name) }));
}

/** An account as a provider. It has no login of its own for Pi to store, so `auth.json` never learns of it. */
export function aliasProvider(host: AliasHost, provider: string, name: string): Provider {
  const id = accountId(provider, name);
  let keychain: Keychain | undefined;
  const redact = (text: string): string => keychain?.redact(text) ?? text;

  function source(): Provider {
    const found = host.registry?.getProvider(provider);
    if (!found?.getModels().length) throw new Error(`Pi has no models of ${provider}, which account ${name} needs.`);
    return found;
  }

  async function resolve({ signal }: { signal: AbortSignal }): Promise<AuthResult | undefined> {
    const account = findAccount(name);
    if (account.provider !== provider) throw new Error(`Account ${name} is no longer for ${provider}. See /account.`);
    if (host.isDisabled(name)) {
      throw new Error(`Account ${name} is disabled here. Run /account enable ${name}, or /account use <name>.`);
    }
    keychain = await host.keychain(account);
    const models = createModels({ credentials: keychain });
    models.setProvider(source());
    try {
      return await models.getAuth(provider, { signal });
    } catch (error) {
      const refused = (error as { code?: string }).code === "oauth";
      throw new Error(
        redact(messageOf(error)) + (refused ? `\nTo log in again: /account add ${provider} ${name}` : ""),
      );
    }
  }

  // Always "configured", or Pi would move the conversation to another login. The keychain waits for a request.
  const auth: ProviderAuth = {
    apiKey: { name: `Account ${name}`, check: async () => ({ type: "api_key", source: "/account" }), resolve },
  };
  return {
    id,
    name: id,
    auth,
    getModels() {
      if (!host.registry) return host.cachedModels(provider).map((model) => ({ ...model, provider: id }));
      const account = host.offered(id);
      return account ? modelsOf(host.registry, account) : [];
    },
    // At start-up Pi must not pick an account that the user has not named.
    filterModels: (models) => (host.registry || host.isPreferred(id) ? models : []),
    stream: (model, context, options) =>
      relay(model, context, (real, sent) => source().stream(real as typeof model, sent, options), redact),
    streamSimple: (model, context, options) =>
      relay(model, context, (real, sent) => source().streamSimple(real, sent, options), redact),
  };
}
