import { dirname, join } from "node:path";
import type { Credential, CredentialStore } from "@earendil-works/pi-ai";
import type { AsyncEntry } from "@napi-rs/keyring";
import { messageOf } from "../../machines/rules/errors.ts";
import { type Account, accountsPath } from "../../persistence/accounts.ts";
import { withFileLock } from "../../persistence/files.ts";
import { loadOptional } from "../optional.ts";

async function withItem<T>(item: string, work: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  const { AsyncEntry } = await loadOptional("@napi-rs/keyring", () => import("@napi-rs/keyring"));
  try {
    // Without the option, a Linux with no keychain would keep the secret in kernel memory until the next reboot.
    return await work(new AsyncEntry("pi-statecraft", item, { linux: { store: "secret-service" } }));
  } catch (error) {
    throw new Error(
      "Accounts keep their secrets only in the system keychain, which cannot be used. Unlock it; on Linux, start a " +
        `Secret Service such as gnome-keyring. Pi's own /login needs no keychain.\nCause: ${messageOf(error)}`,
    );
  }
}

/** Throws unless a secret can be stored, so that nobody logs in for nothing. */
export function requireKeychain(): Promise<void> {
  return withItem(crypto.randomUUID(), async (entry) => {
    await entry.setPassword("probe");
    await entry.deleteCredential();
  });
}

/** One account's secret, as the store that Pi's login and refresh flows expect. */
export class Keychain implements CredentialStore {
  readonly #account: Account;
  readonly #seen = new Set<string>();
  #writes: Promise<unknown> = Promise.resolve();

  constructor(account: Account) {
    this.#account = account;
  }

  /** Never undefined: Pi would then fall back on a key from the environment, which is another account. */
  async read(): Promise<Credential> {
    const { name, provider, item } = this.#account;
    const bytes = await withItem(item, (entry) => entry.getSecret());
    try {
      return this.#note(JSON.parse(Buffer.from(bytes ?? []).toString()));
    } catch {
      // The parser's own message would quote the secret.
      throw new Error(`The keychain has no login for account ${name}. Run /account add ${provider} ${name}.`);
    }
  }

  async list(): ReturnType<CredentialStore["list"]> {
    return [{ providerId: this.#account.provider, type: this.#account.method }];
  }

  /** Pi refreshes inside `change`, so a second process waits here and then finds the new token. */
  modify(_provider: string, change: (current: Credential) => Promise<Credential | undefined>): Promise<Credential> {
    return this.#locked(async () => {
      const current = await this.read();
      const next = await change(current);
      if (next) await this.#write(next);
      return next ?? current;
    });
  }

  save(credential: Credential): Promise<void> {
    return this.#locked(() => this.#write(credential));
  }

  async delete(): Promise<void> {
    await this.#locked(() => withItem(this.#account.item, (entry) => entry.deleteCredential()));
  }

  /** Resolves once no write is under way. */
  async settled(): Promise<void> {
    await this.#writes;
  }

  /** Providers quote a rejected key in their errors, and Pi saves errors with the conversation. */
  redact(text: string): string {
    return [...this.#seen].reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);
  }

  #note(credential: Credential): Credential {
    const secrets = credential.type === "oauth" ? [credential.access, credential.refresh] : [credential.key];
    // A stand-in such as "x", for a server that needs no key, would garble every message.
    for (const secret of secrets) if (secret && secret.length >= 8) this.#seen.add(secret);
    return credential;
  }

  #write(credential: Credential): Promise<void> {
    // As bytes, because Windows stores a password as UTF-16, which halves the room for a token.
    const bytes = Buffer.from(JSON.stringify(this.#note(credential)));
    return withItem(this.#account.item, (entry) => entry.setSecret(bytes));
  }

  #locked<T>(work: () => Promise<T>): Promise<T> {
    const done = withFileLock(join(dirname(accountsPath()), `account-${this.#account.item}`), work);
    this.#writes = Promise.allSettled([this.#writes, done]).then(() => {});
    return done;
  }
}
