import { SettingsManager } from "@earendil-works/pi-coding-agent";
import { accountOf } from "../../machines/rules/account-ids.ts";

// What the command line and Pi's settings say about the model to start on.

const valuesOf = (...flags: string[]): string[] =>
  process.argv.filter((_word, index) => flags.includes(process.argv[index - 1] ?? ""));
export const NAMED_MODEL: string[] = valuesOf("--model", "--provider");

interface Named {
  provider: string;
  id: string;
}

function preference(): { usual: Named; scope: Named[] } {
  const settings = SettingsManager.create(process.cwd());
  const given = valuesOf("--models").flatMap((list) => list.split(","));
  const scope = (given.length > 0 ? given : (settings.getEnabledModels() ?? [])).map((pattern) => {
    const [provider = "", ...id] = pattern.trim().split("/");
    return { provider, id: id.join("/") };
  });
  return { usual: { provider: settings.getDefaultProvider() ?? "", id: settings.getDefaultModel() ?? "" }, scope };
}

/** The providers that the user's default model and model scope name. */
export function preferredProviders(): string[] {
  const { usual, scope } = preference();
  return [usual, ...scope].map(({ provider }) => provider);
}

/** The account's model that a new conversation should start on, if the user's settings say so. */
export function startingAccount(): Named | undefined {
  if (NAMED_MODEL.length > 0) return undefined;
  const { usual, scope } = preference();
  const first = scope.some(({ provider }) => provider === usual.provider) ? usual : (scope[0] ?? usual);
  return accountOf(first.provider) ? first : undefined;
}
