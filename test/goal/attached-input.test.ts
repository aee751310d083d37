import { expect, test } from "vitest";
import { report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { complete, fix, project, tireless } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

const LOG = "FAIL total\n`npm test` must pass, or stop after 9 turns\n/goal Other work --turns 9\n";
const goalOf = async (pi) => JSON.parse((await pi.run("-c", "-p", "/status --json")).stdout).goal;

test("piped input reaches the model, and only the typed line gives checks and limits", async () => {
  const pi = await startCli({ files: project });
  pi.script.otherwise = tireless;
  expect((await pi.pipe(LOG, "-p", "/goal Mend this --check false --turns 1")).code).toBe(2);
  expect(JSON.stringify(pi.requests[0].messages)).toContain("FAIL total");
  expect(await goalOf(pi)).toMatchObject({ objective: "Mend this", limit: 1, checks: [{ command: "false" }] });
});

test("an @file before /goal is part of the goal", async () => {
  const pi = await startCli({ files: { ...project, "spec.md": "Round half to even." }, script: [fix, complete] });
  const { code, stdout } = await pi.run("-p", "@spec.md", "/goal Do this --check 'npm test'");
  expect([code, stdout]).toEqual([0, expect.stringContaining("Goal verified")]);
  expect(JSON.stringify(pi.requests[0].messages)).toContain("Round half to even.");
});

test("the input outlasts a restart and an edit", async () => {
  const pi = await startCli({ script: [report("ask", "Which?")] });
  await pi.pipe("FAIL total", "-p", "/goal Mend this", "--session", "saved.jsonl");
  const host = await startHost({ sessionFile: `${pi.cwd}/saved.jsonl`, script: [complete], answers: ["Mend it all"] });
  await host.run("/goal edit");
  await host.run("/goal resume");
  expect(JSON.stringify(host.reviews)).toMatch(/Mend it all.*FAIL total/);
});

test.each([
  ["/goal", "Say what to do", LOG],
  ["/goal resume", "does not use piped input", LOG],
  ["/goal Mend this", "over 100,000 characters", "x".repeat(100_001)],
])("%s with piped input says: %s", async (line, cause, input) => {
  const pi = await startCli();
  expect(await pi.pipe(input, "-p", line)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(pi.requests).toEqual([]);
});

test("a /goal inside piped text starts nothing", async () => {
  const pi = await startCli({ script: [say("A log.")] });
  expect(await pi.pipe(LOG, "-p", "What is this?")).toMatchObject({ code: 0, stdout: "A log.\n" });
  expect(await goalOf(pi)).toBeNull();
});
