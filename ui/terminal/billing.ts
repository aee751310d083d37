import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { accountOf, providerOf } from "../../machines/rules/account-ids.ts";
import { findAccount } from "../../persistence/accounts.ts";

type Model = NonNullable<ExtensionContext["model"]>;

/** To Pi every account is an API key. The footer asks in each frame, so the file is read once a model. */
const signedIn = new WeakMap<Model, boolean>();

function accountUsesOAuth(model: Model, name: string): boolean {
  if (!signedIn.has(model)) {
    try {
      signedIn.set(model, findAccount(name).method === "oauth");
    } catch {
      // A request reports a removed account or a damaged file.
      signedIn.set(model, false);
    }
  }
  return signedIn.get(model) === true;
}

/** Pi's own rule, extended to accounts. */
export function isSubscription({ model, modelRegistry }: ExtensionContext): boolean {
  if (!model) return false;
  const [provider, account] = [providerOf(model.provider), accountOf(model.provider)];
  if (provider === "kimi-coding") return true;
  const oauth = account ? accountUsesOAuth(model, account) : modelRegistry.isUsingOAuth(model);
  return oauth && modelRegistry.getProvider(provider)?.auth.oauth?.isSubscription === true;
}
