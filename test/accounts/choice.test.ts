import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";

// No test here sends a request with a usable account, so none opens a keychain.

const FILE = "statecraft/accounts.json";
const accounts = ["work", "home"].map((name) => ({
  name,
  provider: "scripted",
  method: "api_key",
  item: crypto.randomUUID(),
}));
const start = (options = {}) =>
  startHost({ agentFiles: { [FILE]: { version: 1, accounts } }, script: [say("Hello.")], ...options });
const choices = (pi) => pi.entries().filter(({ customType }) => customType === "statecraft-account");
const offered = async (pi) => (await pi.session.modelRuntime.getAvailable()).map(({ provider }) => provider);
const select = (pi, provider) => pi.session.setModel(pi.session.modelRuntime.getModel(provider, "scripted-model"));

test("without accounts, nothing is registered, saved or shown", async () => {
  const pi = await startHost({ script: [say("Hello.")] });
  await pi.run("Hi");
  await pi.run("/account");
  expect(pi.said()).toContain("No accounts yet");
  expect(pi.session.modelRuntime.getRegisteredProviderIds()).toEqual(["scripted"]);
  expect([choices(pi), pi.statuses.has("statecraft-account")]).toEqual([[], false]);
});

test("each verb completes the names that it can act on, as they are now", async () => {
  const pi = await start();
  const completions = async (typed) =>
    (await pi.session.extensionRunner.getCommand("account").getArgumentCompletions(typed))?.map(({ label }) => label);
  await pi.run("/account disable home");
  expect(await completions("use ")).toEqual(["work", "default"]);
  expect(await completions("disable ")).toEqual(["work"]);
  expect(await completions("enable ")).toEqual(["home"]);
  expect(await completions("remove ")).toEqual(["work", "home"]);
  writeFileSync(join(pi.agentDir, FILE), JSON.stringify({ accounts: [{ ...accounts[0], name: "lab" }] }));
  expect(await completions("remove l")).toEqual(["lab"]);
});

test("each branch has its own choice", async () => {
  const pi = await start();
  await pi.run("Hi");
  const before = pi.session.sessionManager.getLeafId();
  await select(pi, "scripted@work");
  await pi.run("/account disable home");
  const after = pi.session.sessionManager.getLeafId();

  await pi.session.navigateTree(before);
  expect([pi.session.model.provider, pi.statuses.get("statecraft-account")]).toEqual(["scripted", undefined]);
  expect(await offered(pi)).toContain("scripted@home");

  await pi.session.navigateTree(after);
  expect([pi.session.model.provider, pi.statuses.get("statecraft-account")]).toEqual(["scripted@work", "account work"]);
  expect(await offered(pi)).not.toContain("scripted@home");
});

test("the newest entry alone carries the choice into a fresh session", async () => {
  const pi = await start();
  await pi.run("/account disable home");
  await select(pi, "scripted@work");
  const { customType, data } = choices(pi).at(-1);
  await pi.runtime.newSession({ setup: (session) => session.appendCustomEntry(customType, data) });
  expect(pi.session.model.provider).toBe("scripted@work");
  expect(await offered(pi)).not.toContain("scripted@home");
});

test("a choice from a newer version disables every account, and says so", async () => {
  const pi = await start();
  await pi.runtime.newSession({ setup: (session) => session.appendCustomEntry("statecraft-account", { version: 2 }) });
  expect(pi.said()).toContain("cannot be read");
  expect((await offered(pi)).filter((provider) => provider.includes("@"))).toEqual([]);
});

test("a damaged accounts file is named and left alone, and Pi's own login still works", async () => {
  const pi = await start({ agentFiles: { [FILE]: '{"accounts": 3}' } });
  await pi.run("/account remove work");
  await pi.run("Hi");
  expect(pi.notices.at(-1)).toEqual({ level: "error", text: expect.stringContaining("accounts.json is damaged") });
  expect(readFileSync(join(pi.agentDir, FILE), "utf8")).toBe('{"accounts": 3}');
  expect(pi.requests).toHaveLength(1);
});

test.each([
  ["use", "Usage"],
  ["list all", "Usage"],
  ["constructor work", "Usage"],
  ["use nobody", "no account named nobody"],
  ["disable default", "/login and /logout"],
  ["add nowhere", "anthropic"],
])("/account %s is refused with its cause", async (args, cause) => {
  const pi = await start();
  await pi.run(`/account ${args}`);
  expect(pi.notices.at(-1)).toEqual({ level: "error", text: expect.stringContaining(cause) });
});
