import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { complete, fix, project, tireless, turns, work } from "../support/goal.ts";

test("print mode lives through turns, a reminder and a wait, and prints the outcome", async () => {
  const wait = report("wait", "CI.", { waitSeconds: 0.1 });
  const pi = await startCli({ files: project, script: [...turns(1), say("Hm."), wait, complete, fix, complete] });
  const { stdout, code } = await pi.run("-p", "/goal Fix the cart total, verified by npm test");
  expect(stdout).toMatch(/^✓ Goal verified: npm test passed\n/);
  expect([code, pi.requests.length]).toEqual([0, 7]);
});

test.each([
  [2, "--turns 1", tireless, "turn limit"],
  [2, "--tokens 10", work, "token limit"],
  [3, "", report("ask", "Which?"), "needs you: Which?"],
  [3, "", report("blocked", "No disk.", { blockerKey: "disk" }), "blocked: No disk."],
  [1, "", fail("401 bad key"), "provider error"],
])("exit code %i (%#)", async (code, options, model, outcome) => {
  const pi = await startCli();
  pi.script.otherwise = model;
  expect(await pi.run("-p", `/goal Work hard ${options}`)).toMatchObject({
    code,
    stdout: expect.stringContaining(outcome),
  });
});

test.each([
  [["-p", "/goal --trns 3 Work"], "Unknown option"],
  [["--tools", "read", "-p", "/goal Work hard"], "goal_update"],
  [["--model", "anthropic/claude-sonnet-4-5", "-p", "/goal Work hard"], "/login"],
])("a goal that cannot start exits 1 (%#)", async (args, cause) => {
  const pi = await startCli();
  expect(await pi.run(...args)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
});

test("JSON mode keeps stdout for events", async () => {
  const pi = await startCli({ script: [complete] });
  const { stdout, stderr, code } = await pi.run("--mode", "json", "/goal Work hard");
  expect(stdout.trim().split("\n").map(JSON.parse).at(-1).type).toBe("agent_settled");
  expect([code, stderr]).toEqual([0, expect.stringContaining("✓ Goal reviewed, no check")]);
});

test("a reply given with -c -p carries the goal to its end, waits included", async () => {
  const pi = await startCli({
    script: [report("ask", "Which?"), report("wait", "CI.", { waitSeconds: 0.1 }), complete],
  });
  await pi.run("-p", "/goal Work hard");
  expect(await pi.run("-c", "-p", "The first")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("✓ Goal reviewed, no check"),
  });
});

test("a goal survives kill -9 before the first reply; neither a fork nor /status spends, even with autoResume", async () => {
  const pi = await startCli({ script: [hang, complete], settings: { goal: { autoResume: true } } });
  const rpc = pi.rpc();
  await rpc.type("/goal Work --turns 7");
  await pi.requested(1);
  expect((await rpc.status()).goal.state).toBe("running");
  await rpc.kill();

  const sessions = join(pi.agentDir, "sessions");
  const file = join(
    sessions,
    readdirSync(sessions, { recursive: true }).find((name) => name.endsWith(".jsonl")),
  );
  const fork = await pi.run("--fork", file, "-p", "/status --json");
  expect(JSON.parse(fork.stdout).goal).toMatchObject({ state: "paused", reason: "the session was forked", limit: 7 });
  const status = await pi.run("--session", file, "-p", "/status --json");
  expect([fork.code, JSON.parse(status.stdout).goal.state, pi.requests.length]).toEqual([0, "paused", 1]);

  expect((await pi.run("--session", file, "-p", "/goal resume")).code).toBe(0);
  expect(pi.requests).toHaveLength(2);
});

test("/status --json is one line and exit 0, whatever the session last said", async () => {
  const pi = await startCli({ script: [say("An old answer."), fail("400 an old error"), say("A new answer.")] });
  for (const prompt of ["Hello", "Again"]) {
    await pi.run("-c", "-p", prompt);
    const { stdout, code } = await pi.run("-c", "-p", "/status --json");
    expect([JSON.parse(stdout).goal, code]).toEqual([null, 0]);
  }
  expect((await pi.run("-c", "-p", "/status --json", "More")).stdout).toMatch(/^{.*}\nA new answer\.\n$/);
});
