import { expect, test } from "vitest";
import { hang, report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { writtenPid } from "./processes.ts";
import { FILE, has, lines, make, startTrusted, YES } from "./project.ts";

const hooks = { goal_stopped: [{ command: "sleep 0.1; cat >> log" }] };

test("a print run waits for its goal_stopped hook", async () => {
  const pi = await startCli({ files: { [FILE]: { hooks } }, script: [make, report("complete")] });
  expect((await pi.run("--approve", "-p", "/goal Make it")).code).toBe(0);
  expect(lines(pi, "log").map(JSON.parse)).toEqual([{ state: "complete", reason: expect.any(String) }]);
});

test("the abort that pauses a goal does not cancel the hook that reports it", async () => {
  const pi = await startTrusted(hooks, [hang]);
  await pi.type("/goal Make it");
  await pi.requested(1);
  await pi.session.abort();
  const { state, reason } = (await pi.status()).goal;
  await pi.close();
  expect(state).toBe("paused");
  expect(lines(pi, "log").map(JSON.parse)).toEqual([{ state, reason }]);
});

test("a goal that waits for the approval of hooks needs the user", async () => {
  const answer = Promise.withResolvers();
  const files = { [FILE]: { hooks: { tool_call: [{ command: "touch hooked" }] } } };
  const pi = await startHost({ files, answers: [answer.promise], script: [make, report("complete")] });
  await pi.type("/goal Make it");
  await expect.poll(async () => (await pi.status()).goal?.state).toBe("needs-you");
  answer.resolve(YES);
  await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
  expect(has(pi, "hooked")).toBe(true);
});

test.each([
  ["a hook that refuses every tool", [{ command: "echo Frozen; false" }], "Frozen"],
  ["a broken hook", [{}], "Every tool is blocked"],
])("%s stops a goal, naming the cause", async (_, tool_call, cause) => {
  const pi = await startTrusted({ ...hooks, tool_call }, []);
  pi.script.otherwise = () => (pi.requests.length < 20 ? report("complete") : hang);
  await pi.run("/goal Make it");
  await pi.close();
  expect(pi.requests.length).toBeLessThanOrEqual(4);
  expect(JSON.parse(pi.read("log"))).toEqual({ state: "paused", reason: expect.stringContaining(cause) });
});

test("a goal's next run waits for the agent_settled hooks", async () => {
  const script = [say("Thinking it over."), () => report("complete", `Hooked: ${has(pi, "hooked")}`)];
  const pi = await startTrusted({ agent_settled: [{ command: "sleep 0.1; touch hooked" }] }, script);
  await pi.run("/goal Make it");
  expect(JSON.stringify(pi.entries())).toContain("Hooked: true");
});

test("a pause during a slow agent_settled hook stops the goal's next run", async () => {
  const command = "echo $$ > pid; until [ -e go ]; do sleep 0.02; done";
  const pi = await startTrusted({ agent_settled: [{ command }] }, [say("Thinking it over.")]);
  await pi.type("/goal Make it");
  await writtenPid(pi.cwd);
  const pausing = pi.type("/goal pause");
  expect((await pi.status()).goal.state).toBe("paused");
  pi.write({ go: "" });
  await pausing;
  await pi.idle();
  expect([(await pi.status()).goal.state, pi.requests.length]).toEqual(["paused", 1]);
});

test.runIf(hasTmux)("Esc during an agent_settled hook also pauses the goal that waits for it", async () => {
  const slow = { agent_settled: [{ command: "[ -e pid ] || { echo $$ > pid; sleep 600; }" }] };
  const script = [say("Thinking it over."), hang];
  const pi = await startTerminal({ files: { [FILE]: { hooks: { ...hooks, ...slow } } }, args: ["--approve"], script });
  pi.type("/goal Make it");
  await writtenPid(pi.cwd);
  pi.press("Escape");
  await expect.poll(() => has(pi, "log") && lines(pi, "log")[0]).toContain('"paused"');
  expect(pi.requests).toHaveLength(1);
});
