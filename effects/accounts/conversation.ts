import { isDeepStrictEqual } from "node:util";
import type { Api, Model } from "@earendil-works/pi-ai";
import type { ExtensionContext, ModelRegistry, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { accountId, accountOf, providerOf } from "../../machines/rules/account-ids.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { type Catalog, readCatalog, saveCatalog } from "../../persistence/account-catalog.ts";
import { CHOICE_ENTRY, type Choice, NO_CHOICE, savedChoice } from "../../persistence/account-choice.ts";
import { type Account, readAccounts } from "../../persistence/accounts.ts";
import type { App } from "../api.ts";
import { type AliasHost, aliasProvider, modelsOf } from "./alias.ts";
import type { Keychain } from "./keychain.ts";
import { NAMED_MODEL, preferredProviders, startingAccount } from "./preference.ts";

/** The accounts as this conversation sees them. The one in use is the one whose model Pi has selected. */
export class Conversation implements AliasHost {
  registry: ModelRegistry | undefined;
  readonly #app: App;
  readonly #registered = new Set<string>();
  readonly #keychains = new Map<string, Keychain>();
  readonly #catalog: Catalog;
  #preferred: string[] | undefined;
  #accounts: Account[] = [];
  #choice: Choice = NO_CHOICE;

  constructor(app: App) {
    this.#app = app;
    this.#read();
    // An account's copy of a model would make `--model <bare id>` ambiguous.
    const hidden =
      this.#accounts.length === 0 || (NAMED_MODEL.length > 0 && !NAMED_MODEL.some((word) => word.includes("@")));
    this.#catalog = hidden ? {} : readCatalog();
    for (const id of this.#ids()) this.#register(id);
  }

  offered(id: string): Account | undefined {
    return this.#accounts.find(({ provider, name }) => accountId(provider, name) === id && !this.isDisabled(name));
  }

  isDisabled(name: string): boolean {
    return this.#choice.disabled.includes(name);
  }

  isPreferred(id: string): boolean {
    this.#preferred ??= preferredProviders();
    return this.#preferred.includes(id);
  }

  cachedModels(provider: string): Model<Api>[] {
    return this.#catalog[provider] ?? [];
  }

  /** The name of the account that a model belongs to. */
  accountFor(model: Model<Api> | undefined): string | undefined {
    return model && this.#registered.has(model.provider) ? accountOf(model.provider) : undefined;
  }

  async keychain(account: Account): Promise<Keychain> {
    const { Keychain } = await import("./keychain.ts");
    const keychain = this.#keychains.get(account.item) ?? new Keychain(account);
    this.#keychains.set(account.item, keychain);
    return keychain;
  }

  /** A refresh that has begun has spent the old token, so Pi must not exit before the new one is stored. */
  async settled(): Promise<void> {
    for (const keychain of this.#keychains.values()) await keychain.settled();
  }

  /** Takes up the branch's choice, unless the command line names a model. */
  async restore(ctx: ExtensionContext, reason: SessionStartEvent["reason"] | "tree"): Promise<void> {
    this.registry = ctx.modelRegistry;
    const saved = savedChoice(ctx.sessionManager.getBranch());
    const problem = this.#read();
    if (problem) this.#app.notify(ctx, problem, "warning");
    if (saved === "unreadable") {
      this.#choice = { ...NO_CHOICE, disabled: this.#accounts.map(({ name }) => name) };
      const text = "This conversation's choice of account cannot be read, so every account is disabled in it.";
      this.#app.notify(ctx, `${text} See /account.`, "warning");
      return this.publish(ctx);
    }
    this.#choice = saved ?? NO_CHOICE;
    await this.publish(ctx);
    const overridden = reason === "startup" && NAMED_MODEL.length > 0;
    if (saved ? !overridden : reason === "tree") await this.#returnToChoice(ctx);
    else if (!saved && (reason === "startup" || reason === "new")) await this.#startOnDefault(ctx);
    // Without accounts there is no choice to save or show.
    if (saved || this.#registered.size > 0) this.follow(ctx);
  }

  /** Shows Pi the accounts as they now are, and waits until its model list agrees. */
  async publish(ctx: ExtensionContext): Promise<void> {
    this.#read();
    const ids = [...new Set([...this.#registered, ...this.#ids()])];
    if (ids.length === 0) return;
    // Registering the current model's account again makes Pi swap a cached model for its own.
    for (const id of ids) if (!this.#registered.has(id) || id === ctx.model?.provider) this.#register(id);
    // Registering starts a refresh that cannot be awaited, and that cuts ours short if it overtakes it.
    const known = (id: string): boolean => ctx.modelRegistry.getProviderAuthStatus(id).configured;
    for (let tries = 0; tries === 0 || (tries < 5 && !ids.every(known)); tries++) {
      await ctx.modelRegistry.refresh({ allowNetwork: false, providers: ids });
    }
    this.#show(ctx, ctx.model);
    const providers = this.#accounts.map(({ provider }) => provider);
    await saveCatalog(providers.flatMap((id) => ctx.modelRegistry.getProvider(id) ?? []));
  }

  /** Records the model that Pi has selected, however the user picked it. */
  follow(ctx: ExtensionContext, model: Model<Api> | undefined = ctx.model): void {
    this.#save({ use: model && this.accountFor(model) ? { provider: model.provider, id: model.id } : null });
    this.#show(ctx, model);
  }

  /** `work`, or `work (disabled)`. */
  describe(model: Model<Api> | undefined): string | undefined {
    const name = this.accountFor(model);
    if (!name || !model || this.offered(model.provider)) return name;
    return `${name} (${this.isDisabled(name) ? "disabled" : "removed"})`;
  }

  async setDisabled(ctx: ExtensionContext, name: string, disabled: boolean): Promise<void> {
    const others = this.#choice.disabled.filter((other) => other !== name);
    this.#save({ disabled: disabled ? [...others, name].sort() : others });
    await this.publish(ctx);
  }

  /** Pi sometimes picks its first model before it has seen the accounts, and falls back to its own login in silence. */
  async #startOnDefault(ctx: ExtensionContext): Promise<void> {
    if (this.#accounts.length === 0 || this.accountFor(ctx.model)) return;
    const wanted = startingAccount();
    const account = wanted && this.offered(wanted.provider);
    if (!account || ctx.sessionManager.getBranch().some(({ type }) => type === "message")) return;
    const models = modelsOf(ctx.modelRegistry, account);
    const model = models.find(({ id }) => id === wanted.id) ?? models[0];
    if (model) await this.#app.pi.setModel(model);
  }

  async #returnToChoice(ctx: ExtensionContext): Promise<void> {
    const { use } = this.#choice;
    const current = ctx.model;
    if (!use) {
      const own =
        current && this.accountFor(current) && ctx.modelRegistry.find(providerOf(current.provider), current.id);
      if (own && (await this.#app.pi.setModel(own))) this.#app.notify(ctx, "This branch uses Pi's own login.");
      return;
    }
    if (current?.provider !== use.provider || current.id !== use.id) {
      // A removed account is selected all the same: its requests fail, where Pi's fallback would bill another login.
      const models = ctx.modelRegistry.getProvider(providerOf(use.provider))?.getModels() ?? [];
      const model = models.find(({ id }) => id === use.id) ?? models[0] ?? current;
      if (model) await this.#app.pi.setModel({ ...model, provider: use.provider });
      // Print mode keeps stdout for the answer.
      const level = ctx.hasUI ? "info" : "warning";
      this.#app.notify(ctx, `This conversation uses ${use.provider}/${model?.id ?? use.id}.`, level);
    }
  }

  /** Pi's footer names only the model, which is the same whoever pays. */
  #show(ctx: ExtensionContext, model: Model<Api> | undefined): void {
    if (this.#registered.size === 0) return;
    const account = this.describe(model);
    ctx.ui.setStatus(CHOICE_ENTRY, account && `account ${account}`);
  }

  #save(change: Partial<Choice>): void {
    const choice = { ...this.#choice, ...change };
    if (isDeepStrictEqual(choice, this.#choice)) return;
    this.#app.pi.appendEntry(CHOICE_ENTRY, choice);
    this.#choice = choice;
  }

  #ids(): string[] {
    const ids = this.#accounts.map(({ provider, name }) => accountId(provider, name));
    return this.#choice.use ? [...ids, this.#choice.use.provider] : ids;
  }

  #register(id: string): void {
    const name = accountOf(id);
    if (!name) return;
    this.#registered.add(id);
    this.#app.pi.registerProvider(aliasProvider(this, providerOf(id), name));
  }

  /** Returns what is wrong with the file, if anything. */
  #read(): string | undefined {
    try {
      this.#accounts = readAccounts();
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}
