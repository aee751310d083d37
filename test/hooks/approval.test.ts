import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { FILE, has, make, NO, project, trusted, YES } from "./project.ts";

const hooksFile = (command = "touch hooked") => ({ [FILE]: { hooks: { tool_call: [{ matcher: "write", command }] } } });

/** One session that makes one tool call. */
async function visit(sandbox, ...answers) {
  for (const name of ["hooked", "made.txt"]) rmSync(join(sandbox.cwd, name), { force: true });
  const pi = await startHost({ sandbox, answers, script: [make, say("Done.")] });
  await pi.run("Go");
  return { pi, asked: pi.dialogs.length, hooked: has(pi, "hooked"), made: has(pi, "made.txt") };
}

test("approval shows the commands, is remembered, and is asked again after a change", async () => {
  const sandbox = project(hooksFile());
  const first = await visit(sandbox, YES);
  expect(first).toMatchObject({ asked: 1, hooked: true });
  expect(first.pi.dialogs[0].title).toContain("tool_call (write): touch hooked");
  expect(await visit(sandbox)).toMatchObject({ asked: 0, hooked: true });
  first.pi.write(hooksFile("touch hooked other"));
  expect(await visit(sandbox, NO)).toMatchObject({ asked: 1, hooked: false, made: true });
});

test("a No is remembered and visible, and /statecraft hooks can change it", async () => {
  const sandbox = project(hooksFile());
  await visit(sandbox, NO);
  const second = await visit(sandbox, YES);
  expect(second).toMatchObject({ asked: 0, hooked: false });
  expect(second.pi.said()).toContain(`Skipped the hooks in ${FILE}: you declined them`);
  await second.pi.run("/statecraft hooks");
  expect(await visit(sandbox)).toMatchObject({ asked: 0, hooked: true });
});

test("a dismissed dialog approves nothing and comes back", async () => {
  const sandbox = project(hooksFile());
  expect(await visit(sandbox, undefined)).toMatchObject({ asked: 1, hooked: false });
  expect(await visit(sandbox, YES)).toMatchObject({ asked: 1, hooked: true });
});

test("approval in one project does not cover the same file in another", async () => {
  const sandbox = project(hooksFile());
  await visit(sandbox, YES);
  const other = { ...project(hooksFile()), agentDir: sandbox.agentDir };
  expect(await visit(other, NO)).toMatchObject({ asked: 1, hooked: false });
});

test("what runs is what was shown, even if the file changes behind the dialog", async () => {
  const answer = Promise.withResolvers();
  const pi = await startHost({ files: hooksFile(), answers: [answer.promise], script: [make, say("Done.")] });
  pi.write(hooksFile("touch swapped"));
  answer.resolve(YES);
  await pi.run("Go");
  expect([has(pi, "hooked"), has(pi, "swapped")]).toEqual([true, false]);
});

test("the dialog spells out characters that could hide part of a command", async () => {
  const pi = await startHost({ files: hooksFile("touch a\r\x1b[2Kecho\u202e safe\ntouch b") });
  expect(pi.dialogs[0].title).toContain("touch a\\u{d}\\u{1b}[2Kecho\\u{202e} safe\\ntouch b");
});

test("no tool runs while the dialog is open, and an abort ends the wait", async () => {
  const pi = await startHost({ files: hooksFile(), script: [make] });
  const running = pi.run("Go");
  await expect.poll(() => pi.session.state.pendingToolCalls.size).toBe(1);
  await pi.session.abort();
  await running;
  expect([has(pi, "hooked"), has(pi, "made.txt")]).toEqual([false, false]);
});

test("a slip in an approved file blocks tools and runs none of its new commands", async () => {
  const sandbox = project(hooksFile());
  const { pi } = await visit(sandbox, YES);
  pi.write({ [FILE]: { hooks: { tool_call: [{ comand: "true" }], agent_settled: [{ command: "touch hooked" }] } } });
  expect(await visit(sandbox)).toMatchObject({ hooked: false, made: false });
});

test("a broken file that nobody approved blocks nothing", async () => {
  const { pi, ...outcome } = await visit(project({ [FILE]: "{" }));
  expect(outcome).toMatchObject({ asked: 0, made: true });
  expect(pi.said()).toContain("is not valid JSON");
});

test.each([
  ["a fresh clone", [], {}, "they are not approved"],
  ["--approve", ["--approve"], {}, null],
  ["-a", ["-a"], {}, null],
  ["a saved decision", [], trusted, null],
  ["--no-approve over a saved decision", ["--no-approve"], trusted, "Pi does not trust"],
  ["a saved refusal", [], { "trust.json": { "/": false } }, "Pi does not trust"],
  ["-a as another option's value", ["--append-system-prompt", "-a"], {}, "they are not approved"],
])("in print mode, hooks run only on the user's own decision: %s", async (_, args, agentFiles, skipped) => {
  const pi = await startCli({ files: hooksFile(), agentFiles, script: [make, say("Done.")] });
  const { stdout, stderr } = await pi.run(...args, "-p", "Go");
  expect([stdout, has(pi, "hooked")]).toEqual(["Done.\n", !skipped]);
  expect(stderr).toEqual(skipped ? expect.stringContaining(skipped) : "");
});

test("an RPC client can answer the dialog that opens at start", async () => {
  const pi = await startCli({ files: hooksFile(), script: [make, say("Done.")] });
  const rpc = pi.rpc();
  const { id } = await rpc.waitFor(({ method }) => method === "select");
  await rpc.type("Go");
  rpc.write({ type: "extension_ui_response", id, value: YES });
  await rpc.waitFor(({ type }) => type === "agent_settled");
  expect(has(pi, "hooked")).toBe(true);
});

test.runIf(hasTmux)("a stray Enter does not approve", async () => {
  const pi = await startTerminal({ files: hooksFile(), ready: "touch hooked" });
  pi.press("Enter");
  await pi.shows("Skipped the hooks");
});

test.runIf(hasTmux)("Yes is offered only once every command has been on the screen", async () => {
  const commands = Array.from({ length: 9 }, (_, index) => `echo ${"long ".repeat(12)}end${index}`);
  const files = { [FILE]: { hooks: { tool_call: commands.map((command) => ({ command })) } } };
  const pi = await startTerminal({ files, columns: 50, ready: "page 2 of 3" });
  let seen = "";
  for (const next of ["page 3 of 3", YES]) {
    seen += pi.screen();
    pi.press("Down", "Enter");
    await pi.shows(next);
  }
  expect(seen).not.toContain(YES);
  expect(new Set((seen + pi.screen()).match(/end\d/g)).size).toBe(9);
});
