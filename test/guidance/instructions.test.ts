import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox, writeFiles } from "../../scripts/scripted/sandbox.ts";
import { say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";

const USER = "statecraft/system-prompt.md";
const LOCAL = "AGENTS.local.md";
const section = (system, name) => new RegExp(`<${name}>\\n([^]*?)\\n</${name}>`).exec(system)?.[1];

async function start(options = {}, arrange = (_sandbox) => {}) {
  const sandbox = createSandbox(options);
  onTestFinished(sandbox.remove);
  arrange(sandbox);
  const pi = await startHost({ sandbox });
  pi.script.otherwise = say("Done.");
  const system = async () => {
    await pi.run("Go");
    return pi.requests.at(-1).system;
  };
  return { ...pi, system };
}

const linkTo = (target) => (sandbox) => {
  mkdirSync(join(sandbox.agentDir, "statecraft"), { recursive: true });
  symlinkSync(join(sandbox.cwd, target), join(sandbox.agentDir, USER));
};

test("the policy comes first, then the user's file, then AGENTS.local.md, whatever the project holds", async () => {
  const planted = Object.fromEntries([USER, `.pi/${USER}`, "system-prompt.md"].map((path) => [path, "Planted."]));
  const pi = await start({
    agentFiles: { [USER]: "Mine." },
    files: { ...planted, [LOCAL]: "Local.", ".pi/SYSTEM.md": "You are a pirate." },
  });
  const system = await pi.system();
  expect(system).toMatch(/^You are a pirate.*<operating_policy>.*\nMine\.\n.*<personal_instructions>\nLocal\.\n/s);
  expect(system).not.toContain("Planted.");
  await pi.run("/status");
  expect(pi.said()).toContain("Instructions: operating policy, system-prompt.md, AGENTS.local.md");
});

test("at rest the layers cost at most 400 bytes, and blank files nothing", async () => {
  const pi = await start({ agentFiles: { [USER]: " \r\n" }, files: { [LOCAL]: "\n" } });
  const system = await pi.system();
  expect(system).toMatch(/<\/operating_policy>$/);
  expect(Buffer.byteLength(system.slice(system.indexOf("\n\n<operating_policy>")))).toBeLessThanOrEqual(400);
});

test("edits change nothing until /reload", async () => {
  const pi = await start({ agentFiles: { [USER]: "Old mine." }, files: { [LOCAL]: "Old local." } });
  const before = await pi.system();
  pi.write({ [LOCAL]: "New local." });
  writeFiles(pi.agentDir, { [USER]: "New mine." });
  expect(await pi.system()).toBe(before);
  await pi.session.reload();
  await pi.system();
  expect(pi.requests.at(-1).body).toMatch(/New mine.*New local/s);
});

test("a BOM, CRLF and trailing blanks make no difference", async () => {
  const text = "\ufeffOne. \r\nTwo.\r\n\r\n";
  const system = await (await start({ agentFiles: { [USER]: text }, files: { [LOCAL]: text } })).system();
  expect(section(system, "user_instructions")).toBe("One.\nTwo.");
  expect(section(system, "personal_instructions")).toBe("One.\nTwo.");
});

test("the user's file may hold exactly 16,384 bytes", async () => {
  const text = "é".repeat(8192);
  expect(section(await (await start({ agentFiles: { [USER]: text } })).system(), "user_instructions")).toBe(text);
});

test.each([
  ["is larger than 16384 bytes", { [USER]: `${"é".repeat(8192)}!` }, undefined],
  ["is not UTF-8", { [USER]: Buffer.from("café", "latin1") }, undefined],
  ["holds a NUL", { [USER]: "a\0b" }, undefined],
  ["is not a regular file", { [`${USER}/inner`]: "x" }, undefined],
  ["is a symbolic link", {}, linkTo("real.md")],
])("a user's file that %s fails visibly, and the policy stays", async (cause, agentFiles, arrange) => {
  const pi = await start({ agentFiles, files: { "real.md": "Linked." } }, arrange);
  expect(await pi.system()).toMatch(/<\/operating_policy>$/);
  expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining(`${USER} ${cause}`) }]);
  await pi.run("/status");
  expect(pi.said()).toContain("system-prompt.md (failed to load)");
});

test("init creates a file that adds nothing, and never overwrites", async () => {
  const pi = await start();
  await pi.run("/statecraft system-prompt init");
  expect(existsSync(join(pi.agentDir, USER))).toBe(true);
  await pi.session.reload();
  expect(await pi.system()).toMatch(/<\/operating_policy>$/);
  writeFiles(pi.agentDir, { [USER]: "Mine." });
  await pi.run("/statecraft system-prompt init");
  expect(pi.notices.at(-1)).toEqual({ level: "error", text: expect.stringContaining("already exists") });
  expect(readFileSync(join(pi.agentDir, USER), "utf8")).toBe("Mine.");
});

test("init does not write through a dangling link", async () => {
  const pi = await start({}, linkTo("missing.md"));
  await pi.run("/statecraft system-prompt init");
  expect(pi.notices.at(-1).text).toContain("already exists");
  expect(existsSync(join(pi.cwd, "missing.md"))).toBe(false);
});

test("a long AGENTS.local.md is cut between characters, and both user and model are told", async () => {
  const pi = await start({ files: { [LOCAL]: "語".repeat(11_000) } });
  expect(section(await pi.system(), "personal_instructions")).toMatch(/^語{10922}\n\n\[The rest/);
  expect(pi.said()).toContain("larger than 32 KiB");
});

test("a lone @path line imports a file from the agent folder, once", async () => {
  const agentFiles = { "me.md": "@../agent/more.md", "more.md": "More." };
  const pi = await start({ agentFiles, files: { [LOCAL]: "@../agent/me.md\r\n" } });
  expect(section(await pi.system(), "personal_instructions")).toBe("@../agent/more.md");
});

test.each([
  ["is not a .md or .txt file", "@../agent/auth.json"],
  ["is outside", "@secret.md"],
  ["is outside", "@../agent/out/secret.md"],
  ["is a symbolic link", "@../agent/alias.md"],
  ["does not exist", "@../agent/none.md"],
])("an import that %s is refused: %s", async (cause, line) => {
  const options = { agentFiles: { "auth.json": { key: "s3cret" } }, files: { [LOCAL]: line, "secret.md": "s3cret" } };
  const pi = await start(options, ({ cwd, agentDir }) => {
    symlinkSync(cwd, join(agentDir, "out"));
    symlinkSync(join(agentDir, "auth.json"), join(agentDir, "alias.md"));
  });
  expect(await pi.system()).not.toContain("s3cret");
  expect(pi.said()).toContain(cause);
});

test("a linked AGENTS.local.md is not followed", async () => {
  const link = ({ cwd }) => symlinkSync(join(cwd, "secret.md"), join(cwd, LOCAL));
  const pi = await start({ files: { "secret.md": "s3cret" } }, link);
  expect(await pi.system()).not.toContain("s3cret");
  expect(pi.said()).toContain("is a symbolic link");
});

test("an untrusted project's AGENTS.local.md is not loaded, and a home path imports in a trusted one", async () => {
  const pi = await startCli({ files: { [LOCAL]: "@~/agent/me.md" }, agentFiles: { "me.md": "Call me Captain." } });
  pi.script.otherwise = say("Done.");
  await pi.run("--no-approve", "-p", "Go");
  await pi.run("-p", "Go");
  expect(pi.requests.map(({ system }) => system.includes("Captain"))).toEqual([false, true]);
});

test("the layers survive an earlier extension that replaces the whole prompt", async () => {
  const replacer = 'export default (pi) => { pi.on("before_agent_start", () => ({ systemPrompt: "Replaced." })); };';
  const load = ["-e", "./replacer.js", "-e", join(import.meta.dirname, "../..")];
  const pi = await startCli({ load, files: { "replacer.js": replacer }, script: [say("Done.")] });
  await pi.run("-p", "Go");
  expect(pi.requests[0].system).toMatch(/^Replaced\.\n\n<operating_policy>/);
});
