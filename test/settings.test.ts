import { execFile } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { readJsonObject } from "../persistence/files.ts";
import { packageRoot } from "../persistence/resources.ts";
import { SettingsStore } from "../persistence/settings/store.ts";
import { createSandbox, writeFiles } from "../scripts/scripted/sandbox.ts";
import { call, say } from "../scripts/scripted/script.ts";
import { startCli } from "./support/cli.ts";
import { startHost } from "./support/host.ts";

const FILE = "statecraft.json";

function open(agentFiles = {}) {
  const { agentDir, remove } = createSandbox({ agentFiles });
  onTestFinished(remove);
  return { agentDir, path: join(agentDir, FILE), store: new SettingsStore(agentDir) };
}

/** The notices at start, and what `/statecraft config` then shows. */
async function start(options) {
  const pi = await startHost(options);
  const warnings = pi.said();
  await pi.run("/statecraft config");
  return { pi, warnings, config: pi.notices.at(-1).text };
}

afterEach(() => vi.unstubAllEnvs());

test("the environment beats our file, which beats killeros.json, which beats the default", async () => {
  vi.stubEnv("PI_KICKY_GLUE_READ_THRESHOLD", "5");
  const { config, warnings } = await start({
    settings: { reminders: { searchThreshold: 4 }, handoffMaxTokens: 1000 },
    agentFiles: {
      "killeros.json": { handoffMaxTokens: 2000, autoCompaction: { percentRemaining: 0 }, hooks: { enabled: false } },
    },
  });
  expect(warnings).toBe("");
  expect(config).toContain("reminders.searchThreshold = 5 (PI_KICKY_GLUE_READ_THRESHOLD)");
  expect(config).toContain("handoffMaxTokens = 1000 (statecraft.json)");
  expect(config).toContain("autoCompaction.percentRemaining = 0 (killeros.json)");
  expect(config).toContain("hooks.enabled = true (default)");
});

test("a project cannot set anything, and starting writes no settings", async () => {
  const off = { hooks: { enabled: false } };
  const { pi, config } = await start({ files: { [FILE]: off, [`.pi/${FILE}`]: off } });
  expect(config).toContain("hooks.enabled = true (default)");
  expect(readdirSync(pi.agentDir)).not.toContain(FILE);
});

test("a BOM, CRLF and trailing blanks make no difference, and a blank file is an empty one", async () => {
  const saved = await start({ agentFiles: { [FILE]: '\ufeff{ \r\n"handoffMaxTokens": 99\r\n}\r\n\r\n' } });
  expect([saved.warnings, saved.config]).toEqual(["", expect.stringContaining("handoffMaxTokens = 99 ")]);
  expect((await start({ agentFiles: { [FILE]: "\r\n" } })).warnings).toBe("");
});

test.each([
  ["is not valid JSON", '{"handoffMaxTokens": 99,}'],
  ["must hold a JSON object", "[]"],
  ["is not UTF-8", Buffer.from("\ufeff{}", "utf16le")],
  ['has "guard" twice', '{"guard": {"block": ["make \\"}\\""]}, "ui": {}, "guard": {"allow": []}}'],
  ["reminders must be an object", '{"reminders": false}'],
  ['reminders.readFully must be boolean; found "no"', '{"reminders": {"readFully": "no"}}'],
])("a file that is bad is named at start and never overwritten: %s", async (cause, content) => {
  const { pi, warnings, config } = await start({ agentFiles: { [FILE]: content } });
  const path = join(pi.agentDir, FILE);
  expect(warnings.split("\n")).toEqual([expect.stringContaining(cause)]);
  expect(warnings).toContain(path);
  expect(config).toContain("reminders.readFully = true (default)");
  await expect(new SettingsStore(pi.agentDir).set("reminders.readFully", false)).rejects.toThrow(cause);
  expect(readFileSync(path)).toEqual(Buffer.from(content));
});

test("a bad value or misspelt key is named, and costs no other setting", async () => {
  vi.stubEnv("PI_KICKY_GLUE_READ_THRESHOLD", "many");
  const settings = { $schema: "x", handoffMaxTokens: 0, reminders: { readFuly: false, searchThreshold: 7 } };
  const { warnings, config } = await start({ settings: { ...settings, "hooks.enabled": false } });
  expect(warnings.split("\n")).toEqual([
    expect.stringContaining("reminders.readFuly is not a setting"),
    expect.stringContaining('"hooks.enabled" must be written as nested objects'),
    expect.stringContaining("handoffMaxTokens must be >= 1; found 0"),
    expect.stringMatching(/^PI_KICKY_GLUE_READ_THRESHOLD: .*found "many"/),
  ]);
  expect(config).toContain("reminders.searchThreshold = 7 (statecraft.json)");
});

test.each([
  [{ push: "Block" }, "guard.rules.push must be one of allow, confirm, block"],
  [{ "git-push": "block" }, "guard.rules.git-push is not a known name"],
])("a bad guard rule says what is wrong with it: %j", async (rules, cause) => {
  expect((await start({ settings: { guard: { rules } } })).warnings).toContain(cause);
});

test("saving keeps unknown keys, other bad values and edits made meanwhile, and leaves killeros.json alone", async () => {
  const { store, path, agentDir } = open({ "killeros.json": '{"handoffMaxTokens": 5}' });
  writeFiles(agentDir, { [FILE]: { future: [1], reminders: { later: true, searchThreshold: "x" } } });
  await store.set("reminders.readFully", false);
  await store.set("handoffMaxTokens", 6);
  expect(readJsonObject(path)).toEqual({
    future: [1],
    reminders: { later: true, searchThreshold: "x", readFully: false },
    handoffMaxTokens: 6,
  });
  expect(store.current).toMatchObject({ handoffMaxTokens: 6, reminders: { readFully: false } });
  expect(readFileSync(join(agentDir, "killeros.json"), "utf8")).toBe('{"handoffMaxTokens": 5}');
});

test("a value that the schema refuses is not saved", async () => {
  const { store, agentDir } = open();
  await expect(store.set("handoffMaxTokens", 1.5)).rejects.toThrow("handoffMaxTokens must be integer");
  await expect(store.set("nothing", 1)).rejects.toThrow("no setting named nothing");
  expect(readdirSync(agentDir)).toEqual(["settings.json"]);
});

test("saving replaces the file whole and privately, through a dotfiles link, and leaves nothing behind", async () => {
  const { store, path, agentDir } = open({ "dotfiles/real.json": {} });
  symlinkSync(join(agentDir, "dotfiles/real.json"), path);
  const before = statSync(path).ino;
  await store.set("handoffMaxTokens", 6);
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(statSync(path).ino).not.toBe(before);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(agentDir, { recursive: true })).toEqual(["dotfiles", "settings.json", FILE, "dotfiles/real.json"]);
});

/** Runs a module body in another process, with `updateJsonObject` and `path` in scope. */
function elsewhere(path, body) {
  const source = `import { updateJsonObject } from ${JSON.stringify(join(packageRoot, "persistence/files.ts"))};
    const path = ${JSON.stringify(path)}; ${body}`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", source]);
}

test("processes that save at once lose no change, and a reader never sees half a file", async () => {
  const { path } = open({ [FILE]: { count: 0, padding: "x".repeat(200_000) } });
  const count = "for (let i = 0; i < 10; i++) await updateJsonObject(path, (json) => json.count++);";
  const writers = Promise.all([1, 2, 3].map(() => elsewhere(path, count)));
  for (let seen = 0; seen < 30; await new Promise(setImmediate)) seen = JSON.parse(readFileSync(path, "utf8")).count;
  await writers;
  expect(readJsonObject(path).count).toBe(30);
});

test("a save does not change how Pi ends on a signal", async () => {
  const saver = `import { writeFileSync } from "node:fs";
    import { updateJsonObject } from ${JSON.stringify(join(packageRoot, "persistence/files.ts"))};
    export default (pi) => {
      pi.on("agent_start", async () => {
        await updateJsonObject("saved.json", () => {});
        process.kill(process.pid, "SIGTERM");
      });
      pi.on("session_shutdown", async () => {
        await new Promise((resolve) => setTimeout(resolve, 50));
        writeFileSync("tidied", "");
      });
    };`;
  const pi = await startCli({ files: { "saver.js": saver }, script: [{ delayMs: 50_000 }] });
  expect((await pi.run("-e", "./saver.js", "-p", "Go")).code).toBe(143);
  expect(readdirSync(pi.cwd)).toContain("tidied");
});

test.each([
  ["PI_STATECRAFT_DISABLE", false],
  ["PI_KICKY_GLUE_DISABLE", true],
])("with %s=1, whether hooks, reminders and instructions are on is %s", async (variable, on) => {
  const hooks = { agent_settled: [{ command: "touch hooked" }] };
  const pi = await startCli({
    env: { [variable]: "1" },
    files: { ".pi/statecraft-hooks.json": { hooks } },
    script: [call("write", { path: "a.ts", content: "x" }), say("Done.")],
  });
  await pi.run("--approve", "-p", "About Pi");
  const { body } = pi.requests[1];
  const signs = ["<operating_policy>", "<reminder>", "<context_pointers>"].map((tag) => body.includes(tag));
  expect([...signs, readdirSync(pi.cwd).includes("hooked")]).toEqual([on, on, on, on]);
});
