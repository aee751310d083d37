// Pi knows one login for each provider, so it is shown each account as a provider of its own: `anthropic@work`.

export const ACCOUNT_NAME = "[a-z0-9][a-z0-9._-]{0,31}";
/** The name by which `/account use` means Pi's own login. */
export const OWN_LOGIN = "default";
const ACCOUNT_ID = new RegExp(`^(.+)@(${ACCOUNT_NAME})$`);

export function accountId(provider: string, name: string): string {
  return `${provider}@${name}`;
}

/** The provider that really serves a model's `provider`. Use it before comparing with a provider's id. */
export function providerOf(id: string): string {
  return ACCOUNT_ID.exec(id)?.[1] ?? id;
}

export function accountOf(id: string): string | undefined {
  return ACCOUNT_ID.exec(id)?.[2];
}
