import type { Api, Model } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../api.ts";

/** Throws if the setting names a model that Pi does not have. */
export function reviewModel({ settings }: App, { model, modelRegistry }: ExtensionContext): Model<Api> {
  const name = settings.current.goal.reviewModel.trim();
  // A model's id may hold slashes of its own.
  const [provider = "", ...id] = name.split("/");
  const chosen = name ? modelRegistry.find(provider, id.join("/")) : model;
  if (chosen) return chosen;
  throw new Error(`The setting goal.reviewModel is "${name}", and there is no such model. Give it as provider/id.`);
}

export async function assertSignedIn(model: Model<Api>, { modelRegistry }: ExtensionContext): Promise<void> {
  if (!modelRegistry.hasConfiguredAuth(model) && !(await modelRegistry.getProviderAuth(model.provider)))
    throw new Error(`There is no API key or login for ${model.provider}. Sign in with /login.`);
}
