import { linkSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";
import { FILE, has, lines, make, project, startTrusted, trusted } from "./project.ts";

const good = { command: "echo ran >> log" };
const valid = JSON.stringify({ hooks: { tool_call: [good] } }, null, 2);
const withEntry = (entry) => ({ hooks: { tool_call: [good, entry] } });

async function callTool(content, arrange = (_cwd) => {}) {
  const sandbox = project({ [FILE]: content }, { agentFiles: trusted });
  arrange(sandbox.cwd);
  const pi = await startHost({ sandbox, script: [make, say("Done.")] });
  await pi.run("Go");
  return pi;
}

function expectBlocked(pi, cause) {
  expect([has(pi, "made.txt"), has(pi, "log")]).toEqual([false, false]);
  expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining(cause) }]);
  expect(pi.requests[1].last).toContain(cause);
  expect(pi.requests[1].last).toContain(FILE);
}

test.each([
  ["is not valid JSON", valid.slice(0, -1)],
  ["must hold a JSON object", "[]"],
  ["is not UTF-8", Buffer.from(`\ufeff${valid}`, "utf16le")],
  ["is larger than 65536 bytes", valid.padEnd(65_537)],
  ['"hooks" must be an object', { hooks: [good] }],
  ['"tool_call" must be inside "hooks"', { tool_call: [good] }],
  ['"tool_call" must be inside "hooks"', { Hooks: { tool_call: [good] } }],
  ['has "command" twice', '{"hooks": {"tool_call": [{"command": "false", "command": "true"}]}}'],
  ['"tool_call" must be a list', { hooks: { tool_call: good } }],
  ['"toolCall" is not an event', { hooks: { toolCall: [good] } }],
  ['has "tool_call" twice', '{"hooks": {"tool_call": [{"command": "false"}], "tool_call": []}}'],
  [`hook 2 in ${FILE}: it must be an object`, withEntry("true")],
  ['"command" must be', withEntry({ command: " " })],
  ["Invalid regular expression", withEntry({ ...good, matcher: "(" })],
  ['"matcher" must be', withEntry({ ...good, matcher: ["bash"] })],
  ...[0, 1.5, 300_001, "5"].map((timeoutMs) => ['"timeoutMs" must be', withEntry({ ...good, timeoutMs })]),
])("a fault that may lose a tool_call hook blocks tools: %s", async (cause, content) => {
  expectBlocked(await callTool(content), cause);
});

const relink = (name) => (cwd) => {
  renameSync(join(cwd, name), join(cwd, "real"));
  symlinkSync(join(cwd, "real"), join(cwd, name));
};

test.each([
  ["is a symbolic link", relink(FILE)],
  ["is in a linked .pi folder", relink(".pi")],
  ["has a second hard link", (cwd) => linkSync(join(cwd, FILE), join(cwd, "twin"))],
  [
    "is not a regular file",
    (cwd) => {
      renameSync(join(cwd, FILE), join(cwd, "real"));
      mkdirSync(join(cwd, FILE));
    },
  ],
])("a file that %s is refused", async (cause, arrange) => {
  expectBlocked(await callTool(valid, arrange), cause);
});

test.each([
  ["a BOM, CRLF and trailing blanks", `\ufeff${valid.replaceAll("\n", " \r\n")}\r\n\r\n`],
  ["spaces around a matcher", { hooks: { tool_call: [{ ...good, matcher: " write " }] } }],
  ["two comment keys", `{"//": "a", "//": "b", ${valid.slice(1)}`],
  ["exactly 64 KiB", valid.padEnd(65_536)],
  ["keys of its own", { $schema: "x", old: { tool_call: [] }, hooks: { tool_call: [{ ...good, note: "Why" }] } }],
])("a file with %s works like a clean one", async (_, content) => {
  const pi = await callTool(content);
  expect([lines(pi, "log"), has(pi, "made.txt"), pi.said()]).toEqual([["ran"], true, ""]);
});

test("other bad entries are skipped with their position, and the rest run", async () => {
  const pi = await callTool({
    hooks: { tool_result: [{}, good], agent_settled: [good, { ...good, matcher: "*" }], session_start: [good] },
  });
  expect(pi.notices.map(({ level }) => level)).toEqual(["warning", "warning", "warning"]);
  expect(pi.said()).toMatch(/tool_result hook 1 .*\n.*agent_settled hook 2 .*\n.*"session_start" is not an event/);
  expect([lines(pi, "log"), has(pi, "made.txt")]).toEqual([["ran", "ran"], true]);
});

test("another event's list outside of hooks is named, and blocks nothing", async () => {
  const pi = await callTool({ tool_result: [good] });
  expect(pi.notices).toEqual([{ level: "warning", text: expect.stringContaining('"tool_result" must be inside') }]);
  expect(has(pi, "made.txt")).toBe(true);
});

test("both files count, and a hook copied from one to the other runs once", async () => {
  const files = { ".pi/killeros-hooks.json": withEntry({ command: "echo old >> log" }) };
  const pi = await startTrusted({ tool_call: [good] }, [make, say("Done.")], { files });
  await pi.run("Go");
  expect(lines(pi, "log")).toEqual(["ran", "old"]);
});

test("a corrected file takes effect at /reload and not before", async () => {
  const pi = await callTool("{");
  pi.write({ [FILE]: valid });
  pi.script.add(make, say("Blocked."), make, say("Done."));
  await pi.run("Again");
  expect(has(pi, "made.txt")).toBe(false);
  await pi.session.reload();
  await pi.run("Again");
  await pi.run("/status");
  expect(has(pi, "made.txt")).toBe(true);
  expect(pi.said()).toContain(`Hooks: 1 hook on, from ${FILE} (trusted project)`);
});
