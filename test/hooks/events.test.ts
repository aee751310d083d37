import { expect, test } from "vitest";
import { call, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { expectGone, writtenPid } from "./processes.ts";
import { FILE, has, lines, make, startTrusted, trusted } from "./project.ts";

const LINGER = "sleep 600 & echo $! > pid; wait";
const log = (prefix) => ({
  command: `printf '%s|%s|%s|%s\\n' "$${prefix}_EVENT" "$${prefix}_TOOL" "$${prefix}_PAYLOAD" "$(cat)" >> log`,
});

test.each([
  [FILE, "STATECRAFT"],
  [".pi/killeros-hooks.json", "KILLEROS"],
])("hooks in %s get their event in %s_* variables and on stdin", async (file, prefix) => {
  const hooks = { tool_call: [log(prefix)], tool_result: [log(prefix)], agent_settled: [log(prefix)] };
  const pi = await startHost({ files: { [file]: { hooks } }, agentFiles: trusted, script: [make, say("Done.")] });
  await pi.run("Go");
  const input = '{"path":"made.txt","content":"x"}';
  const result = `{"input":${input},"isError":false}`;
  expect(lines(pi, "log")).toEqual([
    `tool_call|write|${input}|${input}`,
    `tool_result|write|${result}|${result}`,
    "agent_settled||{}|{}",
  ]);
  expect(pi.notices).toEqual([]);
});

test("a long payload is a preview in the variable and whole on stdin", async () => {
  const input = { path: "made.txt", content: `${"x".repeat(300_000)}$(touch injected)` };
  const command = 'printf %s "$STATECRAFT_PAYLOAD" > short; cat > whole';
  const pi = await startTrusted({ tool_call: [{ command }] }, [call("write", input), say("Done.")]);
  await pi.run("Go");
  expect(JSON.parse(pi.read("short"))).toEqual({ truncated: true, preview: JSON.stringify(input).slice(0, 3968) });
  expect(JSON.parse(pi.read("whole"))).toEqual(input);
});

test("a failing tool_call hook blocks the call, skips later hooks, and does not reveal its command", async () => {
  const hooks = [
    { command: "echo out; printf '\\033[31mNot on Fridays' >&2; exit 2 # s3cret" },
    { command: "touch later" },
  ];
  const pi = await startTrusted({ tool_call: hooks }, [make, say("Blocked.")]);
  await pi.run("Go");
  const failure = `tool_call hook 1 in ${FILE} failed (exit 2):\nNot on Fridays`;
  expect(pi.notices).toEqual([{ text: failure, level: "error" }]);
  expect(pi.requests[1].last).toContain(failure);
  expect(pi.requests[1].body).not.toContain("s3cret");
  expect([has(pi, "made.txt"), has(pi, "later")]).toEqual([false, false]);
});

test.each(["tool_result", "agent_settled"])("a failing %s hook is shown, and later hooks run", async (event) => {
  const pi = await startTrusted({ [event]: [{ command: "echo Oops; false" }, { command: "touch later" }] }, [
    make,
    say("Done."),
  ]);
  await pi.run("Go");
  expect(pi.said()).toBe(`${event} hook 1 in ${FILE} failed (exit 1):\nOops`);
  expect(has(pi, "later")).toBe(true);
  expect(pi.requests[1].last).not.toContain("Oops");
});

test("a matcher is an unanchored, case-sensitive expression", async () => {
  const matchers = ["", "*", "rit", "^(edit|write)$", "\\p{Ll}", "Write", "^rit", "bash"];
  const hooks = matchers.map((matcher, index) => ({ matcher, command: `echo ${index} >> log` }));
  const pi = await startTrusted({ tool_call: hooks }, [make, say("Done.")]);
  await pi.run("Go");
  expect(lines(pi, "log")).toEqual(["0", "1", "2", "3", "4"]);
});

test("a hook that leaves a child holding its output ends without it", async () => {
  const pi = await startTrusted({ tool_call: [{ command: "sleep 600 & echo $! > pid" }] }, [make, say("Done.")]);
  await pi.run("Go");
  await expectGone(await writtenPid(pi.cwd));
  expect([has(pi, "made.txt"), pi.said()]).toEqual([true, ""]);
});

test("a timeout kills the hook's children and blocks the call", async () => {
  const pi = await startTrusted({ tool_call: [{ command: LINGER, timeoutMs: 1000 }] }, [make, say("Blocked.")]);
  await pi.run("Go");
  await expectGone(await writtenPid(pi.cwd));
  expect(pi.requests[1].last).toContain("timed out after 1000 ms (exit 124)");
  expect(has(pi, "made.txt")).toBe(false);
});

test("an abort kills a tool_call hook, and the call does not run", async () => {
  const pi = await startTrusted({ tool_call: [{ command: LINGER, timeoutMs: 300_000 }] }, [make]);
  const running = pi.run("Go");
  const pid = await writtenPid(pi.cwd);
  await pi.session.abort();
  await running;
  await expectGone(pid);
  expect([has(pi, "made.txt"), pi.said()]).toEqual([false, ""]);
});

test("no hook outlives its session", async () => {
  const pi = await startTrusted({ agent_settled: [{ command: LINGER, timeoutMs: 300_000 }] }, [say("Done.")]);
  const running = pi.type("Go");
  const pid = await writtenPid(pi.cwd);
  await pi.runtime.newSession();
  await running;
  await expectGone(pid);
});

test("no hook outlives a Pi that is killed", async () => {
  const hooks = { tool_call: [{ command: LINGER, timeoutMs: 300_000 }] };
  const pi = await startCli({ files: { [FILE]: { hooks } }, script: [make] });
  const rpc = pi.rpc("--approve");
  await rpc.type("Go");
  const pid = await writtenPid(pi.cwd);
  // The hook can write its id before Pi has finished starting it.
  await rpc.status();
  await rpc.kill();
  await expectGone(pid);
});

test.runIf(hasTmux)("Esc kills an agent_settled hook, although Pi is idle by then", async () => {
  const hooks = { agent_settled: [{ command: LINGER, timeoutMs: 300_000 }] };
  const pi = await startTerminal({ files: { [FILE]: { hooks } }, agentFiles: trusted, script: [say("Done.")] });
  pi.type("Go");
  const pid = await writtenPid(pi.cwd);
  pi.press("Escape");
  await expectGone(pid);
});

test("the setting switches hooks off", async () => {
  const pi = await startTrusted({ tool_call: [{ command: "false" }] }, [make, say("Done.")], {
    settings: { hooks: { enabled: false } },
  });
  await pi.run("Go");
  await pi.run("/status");
  expect(has(pi, "made.txt")).toBe(true);
  expect(pi.said()).toContain("Hooks: off in the settings");
});
