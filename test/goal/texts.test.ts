import { expect, test } from "vitest";
import { report, say } from "../../scripts/scripted/script.ts";
import { carryOn, complete, project, turns, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { shell } from "../support/shop.ts";

const ask = report("ask", "Well?");

test("the last turn is announced, after a report and after a refusal alike", async () => {
  for (const ending of [carryOn, complete]) {
    const pi = await startHost({ files: project, script: [...turns(1), work, ending, ask] });
    await pi.run("/goal Work --turns 3 --check false");
    expect(pi.requests.map(({ last }) => last.includes("This is the last turn"))).toEqual([
      false,
      false,
      false,
      false,
      true,
    ]);
  }
});

test("a budget is announced once four fifths of it are spent", async () => {
  const spending = (input) => () => ({ ...carryOn(), usage: { input, output: 0 } });
  const pi = await startHost({ script: [spending(700), spending(100), ask] });
  await pi.run("/goal Work --tokens 1000");
  expect(pi.requests.map(({ last }) => last.includes("of the token limit are spent"))).toEqual([false, false, true]);
});

test("a blocker's key is echoed, and the reminder offers continue", async () => {
  const pi = await startHost({ script: [report("blocked", "No key.", { blockerKey: "api-key" }), say("Hm."), ask] });
  await pi.run("/goal Work hard");
  expect(pi.requests[1].last).toContain('"api-key"');
  expect(pi.requests[2].last).toContain("report: continue,");
});

test("the brief points to the objective only when that is just above it, and offers the honest way out", async () => {
  const pi = await startHost({ script: [ask, ask] });
  await pi.run("/goal Round the total");
  await pi.run("/goal resume --tests-may-change");
  expect(pi.requests[0].messages.map(({ text }) => text)).toEqual([
    "Round the total",
    expect.stringMatching(/just above is the objective.*seems wrong.*say so with ask at once/s),
  ]);
  expect(pi.requests[1].last).toContain("<objective>\nRound the total\n</objective>");
});

test("a refusal that names another tool does not then forbid it", async () => {
  const pi = await startHost({
    files: project,
    script: [shell("sed -i s/broken/fixed/ cart.txt"), say("Hm.")],
    answers: ["No"],
  });
  await pi.run("Fix it");
  expect(pi.requests[1].last).toMatch(/edit tool.*Take the way named above/s);
});

test("with a single turn the model is not asked to spend it on naming a check", async () => {
  const pi = await startHost({ script: [ask] });
  await pi.run("/goal Work --turns 1");
  expect(pi.requests[0].last).not.toContain("No check is set");
});
