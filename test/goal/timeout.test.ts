import { createBashTool } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import { expect, test } from "vitest";
import { call, say } from "../../scripts/scripted/script.ts";
import { complete } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

const settings = { goal: { commandTimeoutSeconds: 0.3 } };
const server = call("bash", { command: "echo listening; sleep 600" });

/** The timeouts that the shell really got for these calls. */
async function timeoutsOf(line, inputs, extensions = []) {
  const timeouts = [];
  const watch = (api) =>
    api.on("tool_result", ({ toolName, input }) => void (toolName === "bash" && timeouts.push(input.timeout)));
  const script = [...inputs.map((input) => call("bash", { command: "true", ...input })), complete, say("Done.")];
  const pi = await startHost({ script, extensions: [watch, ...extensions] });
  await pi.run(line);
  return timeouts;
}

test("a command that never ends is cut short, the model hears why, and the goal goes on", async () => {
  const pi = await startHost({ settings, script: [server, complete] });
  await pi.run("/goal Start the shop");
  expect(pi.requests[1].last).toMatch(/listening.*timed out after 0.3 seconds.*in the background/s);
  expect((await pi.status()).goal.state).toBe("complete");
  // The model's own call is sent back as it made it, or the cached prefix would change.
  expect(pi.requests[1].body).not.toMatch(/"timeout\\?":0.3/);
});

test("the same holds in a burst", async () => {
  const pi = await startHost({ settings, script: [say("Started."), server, complete] });
  await pi.run("Start the shop");
  await pi.run("/go-on mode");
  expect(pi.requests[2].last).toContain("timed out after 0.3 seconds");
});

test("a command that fails in time, or by the model's own timeout, gets no advice", async () => {
  const script = [call("bash", { command: "false" }), call("bash", { command: "sleep 600", timeout: 0.2 }), complete];
  const pi = await startHost({ script });
  await pi.run("/goal Work hard");
  expect(pi.requests[2].last).toContain("timed out after 0.2 seconds");
  expect(pi.requests[2].body).not.toContain("while the user is away");
});

test("the model's own timeout stands, and the user's own runs get none", async () => {
  expect(await timeoutsOf("/goal Work hard", [{}, { timeout: 7200 }])).toEqual([1800, 7200]);
  expect(await timeoutsOf("Work", [{}])).toEqual([undefined]);
});

test("under --time a command gets what is left, and at least a minute", async () => {
  const [left, own] = await timeoutsOf("/goal Work --time 10m", [{ timeout: 7200 }, { timeout: 5 }]);
  expect(left).toBeGreaterThan(540);
  expect(left).toBeLessThanOrEqual(600);
  expect(own).toBe(5);
  expect(await timeoutsOf("/goal Work --time 30s", [{}])).toEqual([60]);
});

test("another extension's bash gets one only if it counts in seconds", async () => {
  const wrapper = (api) => api.registerTool(createBashTool("."));
  const timeout = Type.Optional(Type.Number({ description: "In milliseconds: 30000 is 30 seconds" }));
  const foreign = (api) =>
    api.registerTool({ ...createBashTool("."), parameters: Type.Object({ command: Type.String(), timeout }) });
  expect(await timeoutsOf("/goal Work hard", [{}], [wrapper])).toEqual([1800]);
  expect(await timeoutsOf("/goal Work hard", [{}], [foreign])).toEqual([undefined]);
});
