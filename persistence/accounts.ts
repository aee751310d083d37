import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { ACCOUNT_NAME } from "../machines/rules/account-ids.ts";
import { type JsonObject, readJsonObject, updateJsonObject } from "./files.ts";

/** What is known about an account, apart from its secret. */
const AccountSchema = Type.Object({
  name: Type.String({ pattern: `^${ACCOUNT_NAME}$` }),
  provider: Type.String({ minLength: 1 }),
  method: Type.Union([Type.Literal("oauth"), Type.Literal("api_key")]),
  /** Names the keychain item. Two agent folders share one keychain, so the account's name would not do. */
  item: Type.String({ pattern: "^[0-9a-f-]{36}$" }),
  /** The ids of the models that the login grants, for providers that tell. */
  granted: Type.Optional(Type.Array(Type.String())),
});
export type Account = Static<typeof AccountSchema>;

const FileSchema = Type.Object({
  version: Type.Optional(Type.Literal(1)),
  accounts: Type.Optional(Type.Array(AccountSchema)),
});

export function accountsPath(): string {
  return join(getAgentDir(), "statecraft", "accounts.json");
}

function parse(json: JsonObject): Account[] {
  // Most users have no such file, and then a start need not wake the validator.
  if (Object.keys(json).length === 0) return [];
  if (!Check(FileSchema, json)) {
    throw new Error(`${accountsPath()} is damaged, or from a newer pi-statecraft. Correct it, or update the package.`);
  }
  return json.accounts ?? [];
}

export function readAccounts(): Account[] {
  return parse(readJsonObject(accountsPath()));
}

export function updateAccounts(change: (accounts: Account[]) => Account[]): Promise<void> {
  return updateJsonObject(accountsPath(), (json) => {
    Object.assign(json, { version: 1, accounts: change(parse(json)) });
  });
}

/** Reads the file each time, since another Pi may have changed it. */
export function findAccount(name: string): Account {
  const account = readAccounts().find((candidate) => candidate.name === name);
  if (!account) throw new Error(`There is no account named ${name}. See /account list, then /account use <name>.`);
  return account;
}
