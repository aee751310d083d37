import { expect, test } from "vitest";
import { hang, report } from "../../scripts/scripted/script.ts";
import { complete, turns } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

const ask = report("ask", "Well?");

test.each([
  "pause the music at night",
  "Clear the cache",
  "done\nmeans done",
  "Add a --verbose flag",
  "Support --dry-run",
  "@scope/pkg is broken",
  "@src/cart.ts should follow docs/spec.md",
  '@"my cart.ts" should say "done"',
])("%j is an objective", async (objective) => {
  const pi = await startHost({ script: [complete] });
  await pi.run(`/goal ${objective}`);
  expect((await pi.status()).goal.objective).toBe(objective);
});

test("@file gives the same objective however it was saved", async () => {
  const pi = await startHost({ files: { "my task.md": "\ufeffLine one\r\n\r\nLine two\r\n" }, script: [complete] });
  await pi.run('/goal @"my task.md" --turns 2');
  expect((await pi.status()).goal).toMatchObject({ objective: "Line one\n\nLine two", limit: 2 });
});

test.each([
  ["@missing.md", "missing.md does not exist"],
  ["@empty.md", "is empty"],
  ["@wide.md", "is not UTF-8"],
  [`Fix ${"x".repeat(31_997)}`, "at most 32,000 characters"],
  ["--turns 3", "Give an objective"],
  ["pause --turns 3", "takes no options"],
  ["resume", "There is no goal"],
])("a bad command is refused with its cause (%#)", async (args, cause) => {
  const pi = await startHost({ files: { "empty.md": " \n", "wide.md": Buffer.from("\ufeffTask", "utf16le") } });
  await pi.run(`/goal ${args}`);
  expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining(cause) }]);
  expect(pi.requests).toEqual([]);
});

test.each(["pause", "clear"])("/goal %s straight after a start spends nothing", async (word) => {
  const pi = await startHost({ script: [complete] });
  await Promise.all([pi.type("/goal Work hard"), pi.type(`/goal ${word}`)]);
  await pi.idle();
  expect([pi.said(), pi.requests]).toEqual(["The goal was stopped before it started.", []]);
});

test("replacing an unfinished goal asks first, and a finished one does not", async () => {
  const pi = await startHost({ script: [ask, complete, complete], answers: [false, true] });
  await pi.run("/goal One task");
  await pi.run("/goal Two task");
  expect((await pi.status()).goal.objective).toBe("One task");
  await pi.run("/goal Two task");
  await pi.run("/goal Three task");
  expect((await pi.status()).goal).toMatchObject({ objective: "Three task", turn: 1 });
  expect(pi.dialogs).toHaveLength(2);
});

test.each([
  ["done", expect.objectContaining({ state: "complete", verified: false, reason: "closed by you" })],
  ["clear", null],
])("/goal %s ends a running goal and its run", async (word, goal) => {
  const pi = await startHost({ script: [hang] });
  await pi.type("/goal Work --check true");
  await pi.requested(1);
  await pi.run(`/goal ${word}`);
  expect((await pi.status()).goal).toEqual(goal);
  expect(pi.requests).toHaveLength(1);
});

test("an edit reaches the model with its new proof, and keeps the counters", async () => {
  const pi = await startHost({ script: [...turns(1), hang, complete], answers: ["Better, verified by `true`"] });
  await pi.type("/goal Work hard");
  await pi.requested(3);
  await pi.run("/goal edit");
  expect(pi.dialogs[0].detail).toBe("Work hard");
  expect(pi.requests[3].last).toMatch(/<objective>\nBetter[\s\S]*<command>\ntrue/);
  expect((await pi.status()).goal).toMatchObject({ verified: true, turn: 2 });
});

test("a model's terminal controls never reach a notice, and JSON keeps them as data", async () => {
  const question = "Red\x1b[31m \x1b]0;title\x07or\x9b2J blue?";
  const pi = await startHost({ script: [report("ask", question)] });
  await pi.run("/goal Work hard");
  await pi.run("/status");
  expect(pi.notices.at(-1).text).toContain("Goal: needs-you (Red or blue?)");
  expect(pi.said()).toContain("needs you: Red or blue?");
  expect((await pi.status()).goal.reason).toBe(question);
});

test("prose after --check is refused, not run", async () => {
  const pi = await startHost();
  await pi.run("/goal Fix the cart and --check everything twice");
  expect(pi.said()).toContain('There is no program "everything"');
  expect(pi.requests).toEqual([]);
});

test("a file to fix binds no proof unless it is where the objective says", async () => {
  const pi = await startHost({ files: { "src/cart.js": "" }, script: [complete] });
  await pi.run("/goal Fix `cart.js` --check true");
  expect((await pi.status()).goal).toMatchObject({ state: "complete", verified: true });
});
