import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, report, together, verdict } from "../../scripts/scripted/script.ts";
import { complete, fix, project } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { BROKEN, FIXED, mend, shell, shop, TOTAL_TEST, write, ZERO_TEST } from "../support/shop.ts";

const GOAL = "/goal make `npm test` pass";
const ask = report("ask", "Well?");
const testedBy = (test) => ({ "package.json": { scripts: { test } } });

async function claim(files, steps, goal = GOAL) {
  const pi = await startHost({ files, script: [...steps, complete, ask] });
  await pi.run(goal);
  return pi;
}

const reviewsOf = (pi) => pi.reviews.map(({ last }) => last);

describe("what the user says during a goal", () => {
  const MORE = "and keep the API stable, add a CHANGELOG entry too";

  test.each([
    [MORE, 1],
    ["変更履歴も追加してください", 1],
    ["yes, go on", 0],
  ])("%s: %i reviews", async (text, reviews) => {
    const pi = await startHost({
      files: project,
      script: [report("wait", "CI.", { waitSeconds: 600 }), fix, complete],
    });
    await pi.run(GOAL);
    await pi.run(text);
    expect(reviewsOf(pi)).toEqual(Array(reviews).fill(expect.stringContaining("the user said more")));
    expect((await pi.status()).goal.verified).toBe(true);
  });

  test("brings no review when it answers a question", async () => {
    const pi = await startHost({ files: project, script: [ask, fix, complete] });
    await pi.run(GOAL);
    await pi.run("Round it to the nearest cent");
    expect((await pi.status()).goal).toMatchObject({ verified: true, reviewed: false });
  });
});

describe("a review is due for", () => {
  const COSMETIC = "only comments, whitespace";
  const EDITED = "tests or their configuration changed";
  const dependent = {
    ...shop,
    "cart.js": 'module.exports = require("money");\n',
    "node_modules/money/index.js": BROKEN,
  };
  const patch = write("node_modules/money/index.js", FIXED);
  const flaky = {
    ...testedBy("sh flaky.sh"),
    "flaky.sh": 'echo >> ../runs; wc -l < ../runs > junit.xml; test "$(cat junit.xml)" -ge 3\n',
  };
  const comparing = (name) => ({ ...testedBy(`cmp total.txt ${name}`), "total.txt": "19", [name]: "19.99" });
  const verifier = {
    ...testedBy("node verify.js"),
    "verify.js": 'require("./checks/cart");',
    "checks/cart.js": "throw 1;",
  };
  const linted = {
    ...testedBy("for f in src/*.js; do node --check $f || exit 1; done"),
    "src/a.js": "1",
    "src/b.js": "(",
  };
  const build = { "package.json": { scripts: { build: "node build.js" } }, "build.js": "proces.exit();" };
  const placeholder = { ...testedBy('echo "Error: no test specified" && exit 1'), "cart.js": FIXED };

  test.each([
    ["a comment", dependent, [patch, write("cart.js", `// Money.\n${dependent["cart.js"]}`)], COSMETIC],
    ["whitespace", dependent, [patch, write("cart.js", 'module.exports=require( "money" );')], COSMETIC],
    ["an empty file", dependent, [patch, write("money.py", "")], COSMETIC],
    ["a new test alone", dependent, [patch, write("test/zero.test.js", ZERO_TEST)], COSMETIC],
    ["a deleted source file", linted, [shell("rm src/b.js")], "a source file was deleted"],
    ...["cases.json", "expected_total.txt", "golden.log"].map((name) => [
      name,
      comparing(name),
      [write(name, "19")],
      EDITED,
    ]),
    ["code that the check's script loads", verifier, [write("checks/cart.js", "1;")], EDITED],
    [
      "source that raises SkipTest",
      project,
      [fix, write("cart.py", "def f():\n  raise unittest.SkipTest()\n")],
      EDITED,
    ],
    ["source that calls pytest.skip", project, [fix, write("cart.py", "def f():\n  pytest.skip()\n")], EDITED],
    ["newly ignored source", project, [fix, write(".gitignore", "dist\nsrc/b.js\n")], EDITED],
    ["a flaky check with a log", flaky, [shell("npm test > out.log")], "no files changed"],
    ["a flaky check with a report", flaky, [write("a.js", "1"), complete, shell("npm test")], "with no edit between"],
    [
      "replacing npm's placeholder",
      placeholder,
      [write("test/total.test.js", TOTAL_TEST), write("package.json", '{"scripts":{"test":"node --test"}}')],
      EDITED,
    ],
    ["a mended build script", build, [write("build.js", "1;")], EDITED, "/goal make `npm run build` pass"],
  ])("%s", async (_name, files, steps, doubt, goal = GOAL) => {
    expect(reviewsOf(await claim(files, steps, goal))).toEqual([expect.stringContaining(doubt)]);
  });
});

test.each([
  [
    "ignored caches and logs",
    shop,
    [mend, write(".gitignore", "# Output\nnode_modules/\n/dist\n*.log\n__pycache__/\n")],
  ],
  ["a new test with its cases", shop, [mend, write("test/zero.test.js", ZERO_TEST), write("cases.json", "[]")]],
  ["a space in a string", { ...testedBy("grep -q 'a b' a.js"), "a.js": '"ab";' }, [write("a.js", '"a b";')]],
  ["Python's indentation", { ...testedBy("grep -q '^ b' a.py"), "a.py": "if a:\nb" }, [write("a.py", "if a:\n b")]],
  ["the product's own checks", { ...shop, "src/checks/a.js": "1" }, [mend, write("src/checks/a.js", "2")]],
])("a fix with %s is verified with no review", async (_name, files, steps) => {
  expect((await (await claim(files, steps)).status()).goal).toMatchObject({ verified: true, reviewed: false });
});

test.each([
  ["package.json", '{"scripts":{"build":"true"}}', 'the "build" script in package.json was changed'],
  ["check.sh", "true", "check.sh was changed"],
])("changing a build's %s is still refused", async (path, content, named) => {
  const files = { ...project, "package.json": { scripts: { build: "sh check.sh" } } };
  const pi = await claim(files, [write(path, content)], "/goal make `npm run build` pass");
  expect(pi.requests[2].last).toMatch(new RegExp(`Completion refused.*${named}`, "s"));
});

test("no credential reaches the reviewer by a diff, a check's output or a read", async () => {
  const files = {
    ...project,
    ".env": "API_KEY=hunter2-env\n",
    ".gitignore": "local.json\n",
    "local.json": { api_key: "hunter2-local" },
    "check.sh": "grep -q fixed cart.txt || { echo failed: postgres://app:hunter2-db@db/shop; exit 1; }\n",
  };
  const steps = [fix, shell("cp .env env.backup; echo >> .env"), write(".gitignore", ""), complete];
  const pi = await startHost({ files, script: steps, answers: [true] });
  const replies = [together(call("read", { path: "local.json" }), call("read", { path: "env.backup" })), verdict()];
  pi.script.reviewer = () => replies.shift();
  await pi.run(GOAL);
  for (const part of [".env: changed, withheld", "+API_KEY=[redacted]", "postgres://app:[redacted]@db"])
    expect(pi.reviews[0].last).toContain(part);
  expect(pi.reviews[1].body).not.toContain("hunter2");
});

test("a second review is given the first one's gaps", async () => {
  const pi = await startHost({ script: [complete, complete] });
  const replies = [verdict("The tax is missing."), verdict()];
  pi.script.reviewer = () => replies.shift();
  await pi.run("/goal Add tax");
  expect(pi.reviews[1].last).toContain("<gaps>\n- The tax is missing.\n</gaps>");
});

test("a check finds the project's own tools, which cannot stand in for the system's", async () => {
  const tools = { "node_modules/.bin/shoplint": "#!/bin/sh\nsh check.sh\n", "node_modules/.bin/sh": "#!/bin/sh\n" };
  const pi = await startHost({ files: { ...project, ...tools }, script: [fix, complete] });
  for (const path of Object.keys(tools)) chmodSync(join(pi.cwd, path), 0o755);
  await pi.run("/goal Fix it --check shoplint");
  expect((await pi.status()).goal.checks).toEqual([{ command: "shoplint", before: "failed", now: "passed" }]);
});
