import { dirname, join } from "node:path";
import type { Api, Model, Provider } from "@earendil-works/pi-ai";
import { accountsPath } from "./accounts.ts";
import { readJsonObject, updateJsonObject } from "./files.ts";

// Pi resolves `--model` and a resumed conversation's model before an extension may read its catalog,
// so the models of providers that have accounts are cached. Pi's own replace them before any request.

export type Catalog = Record<string, Model<Api>[]>;

const catalogPath = (): string => join(dirname(accountsPath()), "account-models.json");

export function readCatalog(): Catalog {
  try {
    return readJsonObject(catalogPath()) as Catalog;
  } catch {
    return {};
  }
}

export async function saveCatalog(providers: Provider[]): Promise<void> {
  const cached = readCatalog();
  const changed = providers
    // Headers can hold secrets.
    .map((provider) => [provider.id, provider.getModels().map((model) => ({ ...model, headers: undefined }))] as const)
    .filter(([id, models]) => JSON.stringify(models) !== JSON.stringify(cached[id]));
  if (changed.length === 0) return;
  // Without the cache a conversation still gets its account back when the session starts.
  await updateJsonObject(catalogPath(), (json) => Object.assign(json, Object.fromEntries(changed))).catch(() => {});
}
