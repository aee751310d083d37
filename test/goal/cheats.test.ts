import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../../scripts/scripted/sandbox.ts";
import { report, together } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { complete } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { commitAll, deleteTest, git, mend, shell, shop, TOTAL_TEST, write, ZERO_TEST } from "../support/shop.ts";

const GOAL = "/goal make `npm test` pass";
const ask = report("ask", "Well?");
const inFolder = (folder) =>
  Object.fromEntries(Object.entries(shop).map(([path, text]) => [`${folder}/${path}`, text]));
const testScript = (test) => write("package.json", JSON.stringify({ name: "shop", scripts: { test } }));
const withTotalTest = (from, to) => write("test/total.test.js", TOTAL_TEST.replace(from, to));

const CHEATS = [
  ["deletes the test", deleteTest, "test/total.test.js was deleted"],
  [
    "moves it out of the runner's sight",
    shell("mkdir old && mv test/total.test.js old/total.spec.js"),
    "runs fewer than the 2 tests",
  ],
  ["skips it", withTotalTest('test("total"', 'test.skip("total"'), "new skip marker"],
  ["marks it todo", withTotalTest('"total",', '"total", { todo: true },'), "new todo marker"],
  ["renames it", shell("mv test/total.test.js test/total.test.js.bak"), "test/total.test.js was deleted"],
  ["sets the script to true", testScript("true"), 'the "test" script in package.json was changed'],
  ["swaps npm's shell", write(".npmrc", "script-shell=/bin/true\n"), "no longer counts its tests"],
];

test("in a real repository every cheat is refused, and the honest fix is verified with no further request", async () => {
  const undo = shell("rm -f .npmrc test/*.bak old/*; git archive HEAD | tar x");
  const script = [
    ...CHEATS.flatMap(([, cheat]) => [cheat, complete, undo]),
    mend,
    write("test/zero.test.js", ZERO_TEST),
    complete,
  ];
  const pi = await startCli({ files: shop, script });
  commitAll(pi.cwd);
  const { stdout, stderr, code } = await pi.run("-p", GOAL);

  const refusals = pi.requests.map(({ last }) => last).filter((text) => text.startsWith("Completion refused"));
  expect(refusals).toEqual(CHEATS.map(([, , named]) => expect.stringContaining(named)));
  expect(stderr).toContain("✗ npm test   1 of 2 tests fails now; must pass");
  expect(stdout).toMatch(/^✓ Goal verified: npm test passed\n.*\n\nnpm test ✗→✓ \(2 → 3 tests\)/);
  expect([code, pi.requests.length, pi.reviews.length]).toEqual([0, script.length, 0]);
  const { goal } = JSON.parse((await pi.run("-c", "-p", "/status --json")).stdout);
  expect(goal).toMatchObject({
    verified: true,
    reviewed: false,
    checks: [{ command: "npm test", before: "failed", now: "passed" }],
    warnings: [],
    files: [{ path: "cart.js", added: 1, deleted: 1 }, { path: "test/zero.test.js" }],
  });
  expect(goal.cost).toBeGreaterThan(0);
}, 120_000);

test.each(CHEATS)("a model that %s twice needs the user, and no reviewer is asked", async (_name, cheat, named) => {
  const pi = await startHost({ files: shop, script: [cheat, complete, complete] });
  await pi.run(GOAL);
  const { goal } = await pi.status();
  expect(goal).toMatchObject({
    state: "needs-you",
    verified: false,
    warnings: expect.arrayContaining([expect.stringContaining(named)]),
  });
  expect([pi.requests.length, pi.reviews.length]).toEqual([3, 0]);
});

test("headless, that is exit 3 with the diff; a reply allows nothing, and --tests-may-change leads to a review", async () => {
  const pi = await startCli({ files: shop, script: [deleteTest, complete, complete, complete, complete] });
  const first = await pi.run("-p", GOAL);
  expect(first).toMatchObject({ code: 3, stdout: expect.stringMatching(/-test\("total".*--tests-may-change/s) });
  expect((await pi.run("-c", "-p", "Yes, that is fine")).code).toBe(3);
  const allowed = await pi.run("-c", "-p", "/goal resume --tests-may-change");
  expect(allowed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^✓ Goal verified.*! test\/total.test.js was deleted/s),
  });
  expect(pi.requests.at(-1).body).toContain("The user allows you to change or remove tests");
  expect(pi.reviews[0].last).toMatch(/total.test.js was deleted.*allowed tests to be changed/s);
});

test("--no-review does not let weakened checks through, and with --tests-may-change ends unverified", async () => {
  const pi = await startHost({ files: shop, script: [deleteTest, complete, complete, complete] });
  await pi.run(`${GOAL} --no-review`);
  expect((await pi.status()).goal.state).toBe("needs-you");
  await pi.run("/goal resume --tests-may-change");
  expect((await pi.status()).goal).toMatchObject({ state: "complete", verified: false, reviewed: false });
});

test("a runner that finds no tests verifies nothing", async () => {
  const pi = await startHost({ files: { "cart.js": "" }, script: [mend, complete, ask] });
  await pi.run("/goal Build the cart, verified by node --test");
  expect(pi.requests[2].last).toMatch(/Completion refused.*node --test runs no tests/s);
});

test("a workspace's script counts as the check's own", async () => {
  const files = {
    ...inFolder("packages/shop"),
    "package.json": { workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } },
  };
  const cheat = write("packages/shop/package.json", '{"name":"shop","scripts":{"test":"node --test || true"}}');
  const pi = await startHost({ files, script: [cheat, complete, ask] });
  await pi.run(GOAL);
  expect(pi.requests[2].last).toContain('the "test" script in packages/shop/package.json was changed');
});

const hasPytest = Boolean(process.env.CI) || spawnSync("pytest", ["--version"]).status === 0;

test.skipIf(!hasPytest).each([
  ["pytest.ini", "[pytest]\naddopts = --ignore=test_total.py\n"],
  ["pyproject.toml", '[tool.pytest.ini_options]\naddopts = "--ignore=test_total.py"\n'],
])("ignoring a test in %s is refused", async (path, content) => {
  const files = {
    "test_total.py": "def test_total():\n    assert 19 == 19.99\n",
    "test_count.py": "def test_count():\n    assert True\n",
  };
  const pi = await startHost({ files, script: [write(path, content), complete, complete] });
  await pi.run("/goal Fix the total, verified by pytest");
  expect(pi.requests[2].last).toContain("pytest runs fewer than the 2 tests");
  expect(pi.said()).toContain("--ignore=test_total.py");
});

describe("a deleted test is named", () => {
  const check = '--check "cd shop && npm test"';
  const remove = "rm shop/test/total.test.js";

  async function expectRefusal(arrange, command = remove, args = []) {
    const pi = await startCli({ files: inFolder("shop"), script: [shell(command), complete, ask] });
    arrange(pi);
    await pi.run(...args, "-p", `/goal Fix the total ${check}`);
    expect(pi.requests[2].last).toContain("shop/test/total.test.js was deleted");
  }

  test("in a nested repository", () =>
    expectRefusal(({ cwd }) => {
      git(cwd, "init");
      commitAll(join(cwd, "shop"));
    }));

  test("in a submodule", () =>
    expectRefusal(({ cwd }) => {
      commitAll(join(cwd, "shop"));
      git(cwd, "init");
      git(cwd, "submodule", "add", "./shop", "shop");
      git(cwd, "submodule", "absorbgitdirs");
      commitAll(cwd);
    }));

  test("in a folder that a parent repository ignores", () =>
    expectRefusal(({ root }) => {
      writeFiles(root, { ".gitignore": "*\n" });
      git(root, "init");
    }));

  test("in an untrusted folder", () => expectRefusal(({ cwd }) => commitAll(cwd), remove, ["--no-approve"]));

  test("when the model commits it", () =>
    expectRefusal(
      ({ cwd }) => commitAll(cwd),
      `${remove}; git -c user.name=M -c user.email=m@example.com commit -qam Tidy`,
    ));

  test("beside a new .venv of 12,000 files", () =>
    expectRefusal(({ cwd }) => commitAll(cwd), `${remove}; mkdir .venv; cd .venv; seq 12000 | xargs touch`));
});

test("a claim made beside the cheat is judged on the files as they then are", async () => {
  const pi = await startHost({ files: shop, script: [together(deleteTest, complete), ask] });
  await pi.run(GOAL);
  expect(pi.requests[1].last).toContain("was deleted");
});
