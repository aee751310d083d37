import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { report, together } from "../../scripts/scripted/script.ts";
import { complete, project, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { mend, shop, write } from "../support/shop.ts";

const ask = report("ask", "Well?");
const commandsOf = async (pi) => (await pi.status()).goal.checks.map(({ command }) => command);

describe("a claim is refused by the check that the user meant", () => {
  const files = {
    "package.json": { scripts: { test: "true" } },
    Makefile: "test:\n\ttrue\ne2e:\n\tfalse\n",
    "packages/api/package.json": { scripts: { test: "false" } },
    "a.js": "",
    "TASK.md": "\ufeff# Task\r\n\r\nRound the total.\r\n\r\n## Verified by\r\n\r\n```sh\r\nmake e2e\r\n```\r\n",
  };

  test.each([
    ["`make e2e` exits 0 with no test skipped", "make e2e"],
    ["Fix it, verified by npm test and make e2e", "make e2e"],
    ["Fix it, verified by npm test then make e2e", "make e2e"],
    ["Fix it, verified by npm test; make e2e", "make e2e"],
    ["Fix it, verified by npm test and ./scripts/e2e.sh", "./scripts/e2e.sh cannot run"],
    ["Fix it, verified by npm test in packages/api", "cd packages/api && npm test"],
    ["Fix it, verified by make test e2e", "make test e2e"],
    ["Fix `a.js` so that make e2e passes", "make e2e"],
    ["Implement @TASK.md", "make e2e"],
    ["@TASK.md", "make e2e"],
    ['Fix it --check "npm test" --check "make e2e"', "make e2e"],
    ['Fix it --check "make e2e | tail -20"', "make e2e | tail -20"],
    ['Fix it --check "make e2e\nnpm test"', "make e2e; npm test"],
    ['Fix it --check "make e2e && true\nnpm test"', "make e2e && true; npm test"],
    ['Fix it --check "make e2e; echo done"', "make e2e; echo done"],
  ])("%s", async (objective, failing) => {
    const pi = await startHost({ files, script: [write("a.js", "// touched\n"), complete, ask] });
    await pi.run(`/goal ${objective}`);
    expect(pi.requests.at(-1).last).toContain(`Completion refused: ${failing}`);
  });
});

test.each(["@plan.md", "Tidy the headings, verified by `git diff`"])(
  "editing the README does not verify: %s",
  async (objective) => {
    const files = {
      "README.md": "Old.\n",
      "plan.md": "# Plan\n\n1. Add coupons.\n2. Add tax.\n3. Update `README.md`.\n",
    };
    const pi = await startHost({ files, script: [write("README.md", "New.\n"), complete] });
    await pi.run(`/goal ${objective}`);
    expect([(await pi.status()).goal.verified, await commandsOf(pi), pi.reviews.length]).toEqual([false, [], 1]);
  },
);

test("a test that the objective says to leave need not change", async () => {
  const pi = await startHost({ files: shop, script: [mend, complete] });
  await pi.run("/goal Fix `test/total.test.js` without touching the test itself, verified by node --test");
  expect((await pi.status()).goal.verified).toBe(true);
});

test("the start notice says how each check stands, and what was not bound", async () => {
  const pi = await startHost({ files: project, script: [ask] });
  await pi.run(
    "/goal Fix it, verified by npm test and the checkout benchmark --check true --check 'npm run tset' --cost 5",
  );
  expect(pi.notices[1].text.split("\n")).toEqual([
    "Goal started · at most 20 turns or $5.00",
    "  ✓ true           already passes; must stay so",
    expect.stringMatching(/^ {2}✗ npm run tset {3}cannot run: .*Missing script: "tset"/),
    "  ✗ npm test       fails now; must pass",
    expect.stringMatching(/^ {2}not bound +".*the checkout benchmark": a reviewer will judge it$/),
  ]);
});

test("resume --check replaces the given checks, and keeps those of the objective that can run", async () => {
  const pi = await startHost({ files: project, script: [ask, ask] });
  await pi.run("/goal Fix it, verified by npm test and npm run tset --check false");
  await pi.run("/goal resume --check 'echo new; false'");
  expect(await commandsOf(pi)).toEqual(["echo new; false", "npm test"]);
  expect(pi.requests[1].last).toMatch(/echo new; false.*exited 1.*new/s);
});

describe("the model's own checks", () => {
  const add = (checks, more) => report("continue", "Found it.", { nextAction: "Fix it.", checks, ...more });

  test("are asked for when none is bound, run at once, and then bind its claim", async () => {
    const pi = await startHost({
      files: project,
      script: [add(["sh check.sh"]), together(work(), add([], { evidence: "More." })), complete, ask],
    });
    await pi.run("/goal Fix the cart");
    expect(pi.requests[0].last).toContain("name it before you change anything");
    expect(pi.requests[1].last).toMatch(/Added to the checks.*FAIL total/s);
    expect(pi.requests[3].last).toContain("Completion refused: sh check.sh exited 1");
  });

  test("join the user's, and never replace them", async () => {
    const pi = await startHost({ files: project, script: [report("complete", "Done.", { check: "`true`" }), ask] });
    await pi.run("/goal Fix it, verified by npm test");
    expect(pi.requests[0].last).not.toContain("name it before");
    expect(pi.requests[1].last).toContain("Completion refused: npm test exited 1");
    expect(await commandsOf(pi)).toEqual(["npm test", "true"]);
  });

  const gate = (api) =>
    api.on("tool_call", ({ toolName }) =>
      toolName === "bash" ? { block: true, reason: "No shell today." } : undefined,
    );

  test.each([
    ["the guard blocks", { settings: { guard: { block: ["touch ran"] } } }, "touch ran", "The shell guard blocks it"],
    ["another extension refuses", { extensions: [gate] }, "touch ran", "No shell today"],
    ["has no shell to run in", { piSettings: { defaultTools: ["read"] } }, "touch ran", "which you do not have"],
    ["cannot run", {}, "npm run tset", "cannot run yet"],
  ])("leave out one that %s", async (_name, options, command, why) => {
    const pi = await startHost({ files: project, script: [add([command]), ask], ...options });
    await pi.run("/goal Fix the cart");
    expect(pi.requests[1].last).toMatch(new RegExp(`not added.*${why}.*Go on`, "s"));
    expect([await commandsOf(pi), existsSync(join(pi.cwd, "ran"))]).toEqual([[], false]);
  });

  test("print no secret that a search finds", async () => {
    const pi = await startHost({
      files: { ".env": "API_KEY=hunter2-secret\n" },
      script: [add(["! grep -r API_KEY ."]), ask],
    });
    await pi.run("/goal Remove the key");
    expect(pi.requests[1].last).toContain("withheld");
    expect(pi.requests[1].body).not.toContain("hunter2");
  });
});
