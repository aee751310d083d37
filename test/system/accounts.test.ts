import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { zstdDecompressSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { fail, say, scriptedModel } from "../../scripts/scripted/script.ts";
import { startKeychain } from "../../scripts/scripted/services.ts";
import { afterSlowStart, handOff, startCli } from "../support/cli.ts";
import { startTerminal } from "../support/terminal.ts";
import { userOf } from "./support/user.ts";

let keychain: Awaited<ReturnType<typeof startKeychain>>;
beforeAll(async () => {
  keychain = await startKeychain();
});
afterAll(() => keychain.stop());

const OWN = { scripted: { type: "api_key", key: "own-key-000" } };

async function start(options = {}) {
  const cli = await startCli({ agentFiles: { "auth.json": OWN }, env: keychain.env, ...options });
  cli.script.otherwise = say("Hello.");
  const accountsFile = join(cli.agentDir, "statecraft/accounts.json");
  return {
    ...cli,
    accountsFile,
    open: (...args) => userOf(cli.rpc(...args)),
    keys: () => cli.requests.map(({ http }) => http.headers.authorization.replace("Bearer ", "")),
    item: () => JSON.parse(readFileSync(accountsFile, "utf8")).accounts[0].item,
    /** Every file that Pi or we wrote, as one text. */
    written: () =>
      readdirSync(cli.root, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
        .join("\n"),
  };
}

/** Two API-key accounts, with `work` in use. */
async function withAccounts(options = {}) {
  const pi = await start(options);
  const user = pi.open();
  await user.command("/account add scripted", "Work", " work-key-111\r");
  await user.command("/account add scripted home", "home-key-222");
  expect(await user.command("/account use work")).toContain("uses account work");
  return { pi, user };
}

/** Calls a method of a keychain item from outside Pi. */
function onItem(item, method) {
  const entry = `new (require("@napi-rs/keyring").Entry)("pi-statecraft", "${item}", {linux: {store: "secret-service"}})`;
  return execFileSync(process.execPath, ["-p", `${entry}.${method}()`], { env: keychain.env, encoding: "utf8" }).trim();
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const offered = async (user) =>
  (await user.send({ type: "get_available_models" })).data.models.map(({ provider }) => provider).sort();

test("each account's own key reaches the model, and no file or notice", async () => {
  const { pi, user } = await withAccounts();
  await user.prompt("One");
  await user.command("/account use home");
  await user.prompt("Two");
  expect(await user.command("/account")).toBe(
    "scripted · 1 model · API key\n  default  Pi's own login\n  work     API key\n● home     API key · in use",
  );
  await user.command("/account use default");
  await user.prompt("Three");
  expect(pi.keys()).toEqual(["work-key-111", "home-key-222", "own-key-000"]);
  expect(onItem(pi.item(), "getPassword")).toContain("work-key-111");
  expect(pi.written()).toContain("statecraft-account");
  expect(pi.written() + JSON.stringify(user.events)).not.toMatch(/work-key|home-key/);
  expect(JSON.parse(readFileSync(join(pi.agentDir, "auth.json"), "utf8"))).toEqual(OWN);
  expect(statSync(pi.accountsFile).mode & 0o777).toBe(0o600);
});

test("a choice belongs to its conversation, and comes back with it", async () => {
  const { pi, user } = await withAccounts();
  await user.prompt("One");
  const { sessionFile } = (await user.send({ type: "get_state" })).data;
  await user.send({ type: "new_session" });
  await user.prompt("Two");
  await user.send({ type: "switch_session", sessionPath: sessionFile });
  await user.prompt("Three");
  await user.kill();
  // Pi now and then misses the account at first, and says so before we restore it.
  const stderr = expect.stringMatching(/^(Warning: Could not restore.*\nThis conversation uses scripted@work.*\n)?$/);
  expect(await pi.run("--session", sessionFile, "-p", "Four")).toEqual({ stdout: "Hello.\n", stderr, code: 0 });
  await pi.run("-p", "Five");
  expect(pi.keys()).toEqual(["work-key-111", "own-key-000", "work-key-111", "work-key-111", "own-key-000"]);
});

test("a handoff is written and continued on the same account", async () => {
  const script = [say("Started."), say("## Objective\nFix the cart.\n\n## Exact next action\nRound to cents.")];
  const { pi, user } = await withAccounts({ script });
  const state = async () => (await user.send({ type: "get_state" })).data;
  await user.prompt("Fix the cart");
  const old = await state();
  await user.command("/handoff");
  await expect.poll(async () => (await state()).sessionFile).not.toBe(old.sessionFile);
  await expect.poll(async () => (await state()).messageCount).toBeGreaterThan(0);
  await expect.poll(async () => (await state()).isStreaming).toBe(false);
  await user.prompt("Go on");
  expect(pi.requests.at(-1).body).toContain("Round to cents");
  expect(new Set(pi.keys())).toEqual(new Set(["work-key-111"]));
});

test.each(["Go on", "/side Why?", "/btw Why?", "/go-on"])(
  "%s, while a handoff's session is still starting, is on its account too",
  async (line) => {
    const { pi, user } = await withAccounts({ load: afterSlowStart });
    await user.prompt("Fix the cart");
    await handOff(user);
    await user.type(line);
    await pi.requested(3);
    expect(pi.keys()).toEqual(Array(3).fill("work-key-111"));
  },
);

test("a default account is used even if Pi has not seen it when it picks its first model", async () => {
  const { pi, user } = await withAccounts();
  await user.kill();
  const settings = join(pi.agentDir, "settings.json");
  writeFileSync(
    settings,
    JSON.stringify({ ...JSON.parse(readFileSync(settings, "utf8")), defaultProvider: "scripted@work" }),
  );
  writeFileSync(join(pi.agentDir, "statecraft/account-models.json"), "{}");
  await pi.run("-p", "One");
  await pi.run("--model", "scripted/scripted-model", "-p", "Two");
  expect(pi.keys()).toEqual(["work-key-111", "own-key-000"]);
});

test("--model can name an account, and a bare model id still means Pi's own login", async () => {
  const { pi, user } = await withAccounts();
  await user.prompt("One");
  await user.kill();
  for (const model of ["scripted@home/scripted-model", "scripted-model"]) {
    expect(await pi.run("-c", "--model", model, "-p", "Hi")).toMatchObject({ stderr: "", code: 0 });
  }
  expect(pi.keys()).toEqual(["work-key-111", "home-key-222", "own-key-000"]);
});

test("an account that the default model or a model scope names is not replaced by Pi's own login", async () => {
  const { pi } = await withAccounts();
  expect((await pi.run("--models", "scripted@home/*", "-p", "Hi")).stderr).toBe("");
  const settings = { defaultProvider: "scripted@work", defaultModel: "scripted-model", enabledModels: ["*-model"] };
  writeFileSync(join(pi.agentDir, "settings.json"), JSON.stringify(settings));
  await pi.run("-p", "Hi");
  expect(pi.keys()).toEqual(["home-key-222", "work-key-111"]);
});

test("Pi never falls back on an account that nobody chose", async () => {
  const { pi, user } = await withAccounts();
  await user.kill();
  const models = JSON.parse(readFileSync(join(pi.agentDir, "models.json"), "utf8"));
  delete models.providers.scripted.apiKey;
  writeFileSync(join(pi.agentDir, "models.json"), JSON.stringify(models));
  writeFileSync(join(pi.agentDir, "auth.json"), "{}");
  expect((await pi.run("-p", "Hi")).code).toBe(1);
  const again = pi.open();
  await again.command("/account use home");
  await again.prompt("Hi");
  expect(pi.keys()).toEqual(["home-key-222"]);
});

test("a disabled account is neither offered, used nor replaced, in that conversation only", async () => {
  const { pi, user } = await withAccounts();
  await user.prompt("One");
  await user.command("/account disable work");
  expect(await offered(user)).toEqual(["scripted", "scripted@home"]);
  expect(await user.command("/account use work")).toContain("disabled");
  expect((await user.prompt("Two")).errorMessage).toContain("/account enable work");
  await user.kill();
  const resumed = pi.open("-c");
  expect((await resumed.prompt("Three")).errorMessage).toContain("/account enable work");
  expect(await offered(pi.open())).toEqual(["scripted", "scripted@home", "scripted@work"]);
  await resumed.command("/account enable work");
  await resumed.prompt("Four");
  expect(pi.keys()).toEqual(["work-key-111", "work-key-111"]);
});

test("a removed account leaves the keychain, and its conversations stop instead of billing another", async () => {
  const { pi, user } = await withAccounts();
  await user.prompt("One");
  const item = pi.item();
  expect(await user.command("/account remove work", false)).toContain("Nothing was changed");
  expect(onItem(item, "getPassword")).toContain("work-key-111");
  await user.command("/account remove work", true);
  expect(onItem(item, "getPassword")).toBe("null");
  expect((await user.prompt("Two")).errorMessage).toContain("no account named work");
  await user.kill();
  const { code, stderr } = await pi.run("-c", "-p", "Three");
  expect([code, stderr]).toEqual([1, expect.stringContaining("no account named work")]);
  expect(pi.keys()).toEqual(["work-key-111"]);
});

test("a secret gone from the keychain is not replaced by a configured key, and logging in again mends it", async () => {
  const { pi, user } = await withAccounts();
  onItem(pi.item(), "deleteCredential");
  expect((await user.prompt("One")).errorMessage).toContain("/account add scripted work");
  await user.command("/account add scripted work", true, "work-key-333");
  await user.prompt("Two");
  expect(pi.keys()).toEqual(["work-key-333"]);
});

test("a provider's error neither switches the account nor saves the key that it quotes", async () => {
  const { pi, user } = await withAccounts({ script: [fail("429 Slow down"), fail("401 Bad key work-key-111")] });
  expect((await user.prompt("One")).errorMessage).toContain("Bad key [secret]");
  expect(pi.keys()).toEqual(["work-key-111", "work-key-111"]);
  expect(pi.written() + JSON.stringify(user.events)).not.toContain("work-key");
});

test("a key that a provider quotes is not saved in Pi's diagnostics either", async () => {
  const server = createServer((request, response) =>
    response.writeHead(401).end(JSON.stringify({ error: { message: `Bad ${request.headers.authorization}` } })),
  );
  const scripted = { baseUrl: await listen(server), api: "pi-messages", apiKey: "none", models: [scriptedModel()] };
  const { pi, user } = await withAccounts({ agentFiles: { "models.json": { providers: { scripted } } } });
  const { diagnostics } = await user.prompt("One");
  expect(diagnostics[0].details.error.message).toBe("Bad Bearer [secret]");
  expect(pi.written() + JSON.stringify(user.events)).not.toContain("work-key");
});

test("an account of a built-in provider is used instead of the key in the environment", async () => {
  const pi = await start({ env: { ...keychain.env, GROQ_API_KEY: "environment-key" } });
  const models = JSON.parse(readFileSync(join(pi.agentDir, "models.json"), "utf8"));
  models.providers.groq = { baseUrl: pi.url };
  writeFileSync(join(pi.agentDir, "models.json"), JSON.stringify(models));
  const user = pi.open();
  await user.command(
    "/account add",
    ({ options }) => options.find((row) => row.startsWith("groq")),
    "fast",
    "groq-key-444",
  );
  expect(user.dialogs()[0].options).toContainEqual(
    expect.stringMatching(/^anthropic · \d+ models · OAuth or API key$/),
  );
  await user.command("/account use fast", ({ options }) => options[0]);
  await user.prompt("One");
  await user.send({ type: "set_model", provider: "scripted", modelId: "scripted-model" });
  await user.prompt("Two");
  expect(pi.keys()).toEqual(["groq-key-444", "own-key-000"]);
  expect(JSON.stringify(pi.requests[1])).not.toContain("groq-key");
});

test("Pi still compacts and retries when an account's model overflows", async () => {
  const script = [say("A long answer. ".repeat(50)), fail("400 Your input exceeds the context window of this model")];
  const { pi, user } = await withAccounts({ script, piSettings: { compaction: { keepRecentTokens: 1 } } });
  await user.prompt("One");
  expect((await user.prompt("Two")).stopReason).toBe("stop");
  expect(user.events).toContainEqual(expect.objectContaining({ type: "compaction_end", reason: "overflow" }));
  expect(new Set(pi.keys())).toEqual(new Set(["work-key-111"]));
});

test("/codex-fast applies to an account's requests", async () => {
  const sent = [];
  const server = createServer(async (request, response) => {
    const { service_tier } = JSON.parse(zstdDecompressSync(await buffer(request)).toString());
    sent.push([request.headers["chatgpt-account-id"], service_tier]);
    response.writeHead(400).end("Seen.");
  });
  const baseUrl = await listen(server);
  const scripted = { baseUrl, api: "openai-codex-responses", apiKey: "none", models: [scriptedModel()] };
  const pi = await start({
    agentFiles: { "models.json": { providers: { scripted } } },
    piSettings: { transport: "sse" },
  });
  const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "work-id" } };
  const user = pi.open();
  await user.command("/account add scripted work", `head.${btoa(JSON.stringify(claims))}.signature`);
  await user.command("/account use work");
  await user.command("/codex-fast");
  await user.prompt("Hi");
  expect(sent).toEqual([["work-id", "priority"]]);
});

test("a blank key, a bad name or a cancelled login adds nothing", async () => {
  const pi = await start();
  const user = pi.open();
  expect(await user.command("/account add scripted work", " ")).toContain("key is empty");
  expect(await user.command("/account add scripted work", undefined)).toContain("Cancelled");
  for (const name of ["default", "a/b"])
    expect(await user.command(`/account add scripted ${name}`)).toContain("name is");
  expect(existsSync(pi.accountsFile)).toBe(false);
});

/** A provider whose refresh tokens work once. The first access token is already due for a refresh. */
async function withClub() {
  const club = { grants: [], gate: Promise.resolve(), issued: 0 };
  const server = createServer(async (request, response) => {
    const grant = await text(request);
    club.grants.push(grant);
    if (grant !== (club.issued ? `refresh-token-${club.issued}` : "the-code")) {
      return response.writeHead(400).end(`Unknown grant ${grant}`);
    }
    const n = ++club.issued;
    await club.gate;
    const expires = n === 1 ? 0 : Date.now() + 3_600_000;
    response.end(JSON.stringify({ access: `access-token-${n}`, refresh: `refresh-token-${n}`, expires }));
  });
  const pi = await start({ load: ["-e", packageRoot, "-e", join(import.meta.dirname, "support/oauth-provider.ts")] });
  Object.assign(pi.env, { TOKEN_URL: await listen(server), MODEL_URL: pi.url });
  return { pi, club };
}

async function joinClub(pi) {
  const user = pi.open();
  expect(await user.command("/account add club team", "North", "the-code")).toContain("enter the code WXYZ");
  await user.command("/account use team", "club-large");
  return user;
}

test("two processes that need one expired token refresh it once, and both keep working", async () => {
  const { pi, club } = await withClub();
  const users = [await joinClub(pi), pi.open()];
  await users[1].command("/account use team", "club-small");
  const gate = Promise.withResolvers();
  club.gate = gate.promise;
  const answers = Promise.all(users.map((user) => user.prompt("Hi")));
  await expect.poll(() => club.grants.length).toBe(2);
  for (const user of users) await user.waitFor(({ type }) => type === "message_end");
  // A round trip through each process, so that both have read the old token before the new one exists.
  for (const user of users) await user.command("/account use team");
  gate.resolve();
  expect((await answers).map(({ stopReason }) => stopReason)).toEqual(["stop", "stop"]);
  expect(club.grants).toEqual(["the-code", "refresh-token-1"]);
  expect(pi.keys()).toEqual(["access-token-2", "access-token-2"]);
  expect(onItem(pi.item(), "getPassword")).toContain("refresh-token-2");
  expect(pi.written()).not.toContain("-token-");
});

test("a refresh that is under way when the user aborts is still stored", async () => {
  const { pi, club } = await withClub();
  const user = await joinClub(pi);
  const gate = Promise.withResolvers();
  club.gate = gate.promise;
  await user.type("Hi");
  await expect.poll(() => club.grants.length).toBe(2);
  await user.send({ type: "abort" });
  gate.resolve();
  await user.prompt("Again");
  expect(pi.keys()).toEqual(["access-token-2"]);
});

test("a refused refresh names the fix, without the token", async () => {
  const { pi, club } = await withClub();
  const user = await joinClub(pi);
  club.issued = 7;
  expect((await user.prompt("Hi")).errorMessage).toMatch(/Unknown grant \[secret\].*\/account add club team/s);
  expect(pi.written()).not.toContain("-token-");
  expect(pi.keys()).toEqual([]);
});

test("in the terminal, Pi's own login dialog adds an account, and Esc adds none", async () => {
  const { pi: cli } = await withClub();
  const pi = await startTerminal({ cli });
  pi.type("/account add scripted work");
  await pi.shows("Enter API key");
  pi.press("Escape");
  await pi.shows("Nothing was changed");
  pi.type("/account add club team");
  await pi.shows("Which region?");
  pi.press("Enter");
  await pi.shows(/WXYZ.*Paste the code/s);
  pi.type("the-code");
  await pi.shows("Saved account team");
  pi.type("/account use team");
  await pi.shows("Which model of club?");
  pi.press("Enter");
  await pi.shows("uses account team");
  pi.type("Hi");
  await pi.shows("Hello.");
  expect(cli.keys()).toEqual(["access-token-2"]);
  await pi.shows(/^account team|· account team/m);
  pi.type("/account list");
  await pi.shows(/club · 2 models · OAuth\s+● team +OAuth · in use/);
});
