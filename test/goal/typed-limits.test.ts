import { expect, test } from "vitest";
import { report } from "../../scripts/scripted/script.ts";
import { work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

async function start(args, task = "") {
  const pi = await startHost({ files: { "task.md": task }, script: [report("ask", "Which?")] });
  await pi.run(`/goal ${args}`);
  return pi;
}

test.each([
  ["Fix the cart --turns 3, then the tax", "Fix the cart, then the tax"],
  ["Fix the cart (--turns 3) and the tax", "Fix the cart and the tax"],
  ["Fix the cart\n--max-turns=3 --no-review\nThen the tax", "Fix the cart\nThen the tax"],
  ["Fix the cart --max-iterations 3", "Fix the cart"],
  ["Fix `cart --turns 9`, now --turns 3.", "Fix `cart --turns 9`, now"],
  ['Fix the cart --check "true --turns 9" --turns 3 today', "Fix the cart today"],
  ["Fix the cart, or stop after 3 turns", "Fix the cart, or stop after 3 turns"],
  ["Fix the cart and stop after 3 turns", "Fix the cart and stop after 3 turns"],
  ["Fix the cart. Stop after three turns if stuck.", "Fix the cart. Stop after three turns if stuck."],
])("%j has three turns", async (args, objective) => {
  expect((await (await start(args)).status()).goal).toMatchObject({ objective, limit: 3 });
});

test.each([
  "Fix the cart --cost 0.05, verified by `true`",
  "Fix the cart --budget 0.05",
  "Fix it, or stop after 9 turns or $0.05.",
])("%j stops at its cost", async (args) => {
  const pi = await startHost();
  pi.script.otherwise = () => ({ ...work(), usage: { input: 30_000, output: 0 } });
  await pi.run(`/goal ${args}`);
  expect([(await pi.status()).goal.reason, pi.requests.length]).toEqual([expect.stringContaining("cost limit"), 2]);
});

test.each([
  ["@task.md", "Fix the cart.\n\n--turns 3\n\nThen the tax.", 3],
  ["@task.md", "# Task\n\n- Fix the cart\n- Stop after 3 turns", 3],
  ["@task.md --turns 5", "Fix the cart --turns 3", 5],
  ["@task.md", "Fix the cart.\n```\ncart --turns 3\n```", 20],
])("/goal %s with the file %j has %i turns", async (args, task, limit) => {
  expect((await (await start(args, task)).status()).goal).toMatchObject({ objective: task, limit });
});

test.each([
  ['Fix it --turns 3 --completion-promise "DONE"', "Unknown option --completion-promise"],
  ['Fix it --completion-promise "DONE" --max-iterations 3', "Unknown option --completion-promise"],
  ['Fix it --check "true" --verbose', "Unknown option --verbose"],
  ["Fix it --cots 5, then ship", "Did you mean --cost?"],
  ["Fix it --turns three, then ship", "needs a whole number"],
  ["Fix it --max-steps 5", "Unknown option --max-steps"],
  ["Fix it --timeout 30m", "Unknown option --timeout"],
  ["Fix it --budget 50000", "dollars or tokens"],
  ["Fix it, or stop after a few turns --cost 5", "a limit for this goal?"],
  ["Fix it or stop after 3 tries", "a limit for this goal?"],
  ["Make the game stop after 300 turns", "put it in backticks"],
  ["Fix it, or stop after 3 turns --turns 5", "contradicts"],
  ["Fix it --check npm test, or stop after 3 turns", "in quotes"],
  ["@task.md", "In task.md: A file can give only limits"],
])("%j is refused", async (args, cause) => {
  const pi = await start(args, "Fix it --turns 3 --no-review");
  expect([pi.notices, pi.requests]).toEqual([[{ level: "error", text: expect.stringContaining(cause) }], []]);
});
