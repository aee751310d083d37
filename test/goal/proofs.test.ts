import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, hang, report } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { carryOn, complete, fix, project, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { commitAll, deleteTest, shop, write } from "../support/shop.ts";

const ask = report("ask", "Well?");
const SLEEPS = "sleep 60 & echo $! > ../tmp; mv ../tmp ../pid; wait";
/** It fails at once the first time, and runs `command` at every claim. */
const atClaims = (command) => `'if test -e ../prepared; then ${command}; else touch ../prepared; false; fi'`;
const appears = (pi, name) => expect.poll(() => existsSync(join(pi.root, name))).toBe(true);

/** A killed child that nobody has reaped yet is no longer running. */
function isRunning(pid) {
  return (
    execFileSync("sh", ["-c", `ps -o stat= -p ${Number(pid)} || true`], { encoding: "utf8" })
      .replace(/^\s*Z.*/s, "")
      .trim() !== ""
  );
}

test("a named file must change in content, not just be rewritten, and is never enough alone", async () => {
  const pi = await startHost({ files: project, script: [write("cart.txt", "broken\n"), complete, fix, complete] });
  await pi.run("/goal Fix `cart.txt`");
  expect(pi.requests[2].last).toContain("cart.txt has not changed");
  expect((await pi.status()).goal).toMatchObject({ verified: false, reviewed: true });
});

test("both proofs must pass", async () => {
  const pi = await startHost({ script: [complete, write("out/notes.md", "x"), complete] });
  await pi.run('/goal Write a report to "out/notes.md" --check true');
  expect(pi.requests[1].last).toContain("out/notes.md does not exist");
  expect((await pi.status()).goal.reason).toContain("true passed, and out/notes.md was created");
});

describe("before the first request", () => {
  test("each check has run, the request holds its failure, and later requests only grow", async () => {
    const pi = await startHost({ files: project, script: [fix, complete] });
    await pi.run("/goal Fix it, verified by npm test");
    expect(pi.requests[0].last).toContain("FAIL total: expected 19.99, got 19");
    expect(pi.requests[1].body.startsWith(pi.requests[0].body.slice(0, -2))).toBe(true);
  });

  test("what a check writes is not taken for the work", async () => {
    const pi = await startHost({ files: project, script: [fix, complete] });
    await pi.run("/goal Fix it --check 'touch report.xml; sh check.sh'");
    expect((await pi.status()).goal.files).toEqual([{ path: "cart.txt", added: 1, deleted: 1 }]);
  });

  test.each([
    ["Esc", (pi) => pi.session.abort()],
    ["a pause", (pi) => pi.type("/goal pause")],
  ])("%s ends the check with nothing spent, and a resume runs it first", async (_name, stop) => {
    const pi = await startHost({ script: [ask] });
    await pi.type(`/goal Work --check 'if test -e ../pid; then echo STILL BROKEN; false; else ${SLEEPS}; fi'`);
    await appears(pi, "pid");
    await stop(pi);
    await pi.idle();
    expect([(await pi.status()).goal.state, pi.requests]).toEqual(["paused", []]);
    await expect.poll(() => isRunning(pi.read("../pid"))).toBe(false);
    await pi.run("/goal resume");
    expect(pi.requests[0].last).toContain("<output>\nSTILL BROKEN");
  });

  test("kill -9 in a new session loses nothing", async () => {
    const pi = await startCli({ files: project, script: [fix, complete] });
    const rpc = pi.rpc();
    await rpc.type(`/goal Work --turns 7 --check 'test -e ../pid || { ${SLEEPS}; }; sh check.sh'`);
    await appears(pi, "pid");
    await rpc.kill();
    const { goal } = JSON.parse((await pi.run("-c", "-p", "/status --json")).stdout);
    expect(goal).toMatchObject({ state: "paused", objective: "Work", limit: 7, checks: [{ before: null }] });
    expect((await pi.run("-c", "-p", "/goal resume")).stdout).toMatch(/^✓ Goal verified/);
    expect([pi.requests[0].last, pi.reviews]).toEqual([expect.stringContaining("FAIL total"), []]);
  });
});

test.each([
  ['test "$CI" = 1', "passed"],
  ["false; code=$?; touch tidied; test $code = 1", "passed"],
  ["cat <<END\nfalse\nEND\n# A comment.\nif false\nthen false\nfi\nsleep 0 &\ntrue", "passed"],
  ["cat <<END; false\ntext\nEND\ntrue", "failed"],
  ["true\n(exit 3) | cat\ntrue", "failed"],
])("the check %j has %s", async (check, now) => {
  const pi = await startHost({ script: [ask] });
  await pi.run(`/goal Work --check '${check}'`);
  expect((await pi.status()).goal.checks).toEqual([{ command: check, before: now, now }]);
});

test("a failure is the failing test and its message, with the whole log in a private file", async () => {
  const tests = `const { test } = require("node:test");
for (let n = 1; n <= 157; n++)
  test(n === 8 ? "rounds to cents" : \`reports an error when payment \${n} fails\`, () => require("node:assert").equal(n === 8 ? 19 : 19.99, 19.99));`;
  const pi = await startHost({ files: { "cart.test.js": tests }, script: [complete, ask] });
  await pi.run("/goal Fix it, verified by node --test");
  await pi.run("/goal");
  for (const text of [pi.requests[0].last, pi.requests[1].last, pi.notices.at(-1).text]) {
    expect(text).toMatch(/rounds to cents.*19 == 19\.99/s);
    expect(text).not.toContain("payment");
    const [, log] = /Whole log: (.*)/.exec(text);
    expect([readFileSync(log, "utf8"), statSync(log).mode & 0o777]).toEqual([
      expect.stringContaining("payment 157"),
      0o600,
    ]);
  }
});

test.each([
  [
    "tape",
    readFileSync(new URL("../rules/outputs/tape.txt", import.meta.url), "utf8"),
    `✖ should be deeply equivalent (/home/me/shop/t.js:2)
  expected: { hex: 3735928559 }
  actual: { hex: '0xdeadbeef' }
✖ rounds to cents (/home/me/shop/t.js:2)
  expected: 19.99
  actual: 19`,
  ],
  [
    "comments",
    "1..2\nnot ok 1 - total\n# got: 19\n# expected: 19.99\nok 2 - count\n",
    "✖ total\n  got: 19\n  expected: 19.99",
  ],
])("a failure in TAP keeps its values: %s", async (_name, output, failure) => {
  const pi = await startHost({ files: { output }, script: [ask] });
  await pi.run("/goal Work --check 'cat output; false'");
  expect(pi.requests[0].last).toContain(`<output>\n${failure}\n</output>`);
});

test("only the end of a huge output goes to the model", async () => {
  const pi = await startHost({ script: [complete, ask] });
  await pi.run('/goal Work --check "seq 1 500000; exit 3"');
  expect(pi.requests[1].last).toMatch(/exited 3[\s\S]*500000/);
  expect(pi.requests[1].last.length).toBeLessThan(4500);
});

describe("a goal pauses, naming the cause,", () => {
  const look = call("read", { path: "cart.txt" });

  test("when three claims are refused alike with no file changed between", async () => {
    const pi = await startCli({ files: project, script: [look, complete, look, complete, look, complete] });
    const { stdout, code } = await pi.run("-p", "/goal Fix it --check 'npm run tset'");
    expect([code, stdout]).toEqual([
      2,
      expect.stringMatching(/3 claims in a row.*npm run tset cannot run.*Missing script/s),
    ]);
  });

  test("but not while the model is changing files", async () => {
    const pi = await startHost({
      files: project,
      script: [work, complete, work, complete, work, complete, fix, complete],
    });
    await pi.run("/goal Fix it --check 'sh check.sh'");
    expect((await pi.status()).goal).toMatchObject({ verified: true, turn: 4 });
  });

  test("when a check has timed out at two claims, and leaves no process", async () => {
    const pi = await startHost({
      script: [work, complete, work, complete],
      settings: { goal: { checkTimeoutSeconds: 1 } },
    });
    await pi.run(`/goal Work --check '${SLEEPS}'`);
    expect((await pi.status()).goal).toMatchObject({
      state: "paused",
      turn: 2,
      reason: expect.stringContaining("timed out at 2 claims"),
    });
    await expect.poll(() => isRunning(pi.read("../pid"))).toBe(false);
  });
});

test.each([
  ["the turn limit", "--turns 1", project, [fix, carryOn], /turn limit.*\n✓ npm test passed\n/],
  ["a token limit", "--tokens 10", project, [fix], /token limit.*\n✓ npm test passed\n/],
  ["a brake", "", project, [fix, { text: "Hm." }, { text: "Hm." }], /no decision.*\n✓ npm test passed\n/],
  ["a limit, with the bug still there,", "--turns 1", project, [work, carryOn], /\n✗ npm test exited 1\n.*FAIL total/s],
  [
    "a limit, with a test deleted,",
    "--turns 1",
    shop,
    [deleteTest, carryOn],
    /✓ npm test passed\n! test\/total.test.js was deleted/,
  ],
])("a pause by %s says how the checks stand by then", async (_name, options, files, script, standing) => {
  const pi = await startCli({ files, script });
  const { stdout, code } = await pi.run("-p", `/goal Fix it, verified by npm test ${options}`);
  expect([code, stdout, pi.requests.length]).toEqual([2, expect.stringMatching(standing), script.length]);
});

test("a check does not run again for a pause on files that it has just seen", async () => {
  const pi = await startCli({ script: [complete] });
  await pi.run("-p", "/goal Work --turns 1 --check 'echo >> ../runs; false'");
  expect(readFileSync(join(pi.root, "runs"), "utf8")).toBe("\n\n");
});

test.each([
  ["Esc", (pi) => pi.session.abort()],
  ["a pause", (pi) => pi.type("/goal pause")],
])("%s cancels a claim's check, and uses no turn", async (_name, stop) => {
  const pi = await startHost({ script: [complete] });
  await pi.type(`/goal Work --check ${atClaims(SLEEPS)}`);
  await appears(pi, "pid");
  await stop(pi);
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 0, verified: false });
  await expect.poll(() => isRunning(pi.read("../pid"))).toBe(false);
  expect(pi.requests).toHaveLength(1);
});

const HELD = atClaims("touch ../held; until test -e ../go; do sleep 0.02; done");

test("a check bound while the old one runs is the one that decides", async () => {
  const pi = await startHost({ script: [complete, complete, ask] });
  await pi.type(`/goal Work --check ${HELD}`);
  await appears(pi, "held");
  await pi.type("/goal resume --check false");
  pi.write({ "../go": "" });
  await expect.poll(pi.status).toMatchObject({ goal: { state: "needs-you", verified: false } });
  expect(pi.requests[2].last).toContain("false exited 1");
});

test("a slow /goal check says nothing of the check that replaced its own", async () => {
  const pi = await startHost({ script: [ask, ask] });
  await pi.run(`/goal Work --check ${HELD}`);
  const byHand = pi.type("/goal check");
  await appears(pi, "held");
  await pi.run("/goal resume --check false");
  pi.write({ "../go": "" });
  await byHand;
  expect((await pi.status()).goal.checks).toEqual([{ command: "false", before: "failed", now: "failed" }]);
});

test("/goal check never runs beside the goal's own proofs", async () => {
  const pi = await startHost({ script: [ask, complete] });
  await pi.run(`/goal Work --check ${HELD}`);
  const byHand = pi.type("/goal check");
  await appears(pi, "held");
  const reply = pi.type("Go on");
  await byHand;
  await pi.type("/goal check");
  pi.write({ "../go": "" });
  await reply;
  expect(pi.said()).toMatch(/Check cancelled.\nThe proofs are already running.\n✓ Goal verified/);
});

test("the check of a replaced goal cannot complete the new one", async () => {
  const pi = await startHost({ script: [complete, ask], answers: [true] });
  await pi.type(`/goal Old --check ${HELD}`);
  await appears(pi, "held");
  await pi.type("/goal New task");
  pi.write({ "../go": "" });
  await expect.poll(pi.status).toMatchObject({ goal: { state: "needs-you", objective: "New task", verified: false } });
});

test.each([
  ["nothing changed", [], /! No files changed$/],
  ["a test changed", [write("a.test.js", "assert(2);")], /! Tests or their configuration changed: a.test.js$/],
  ["only a hidden folder changed", [write(".github/ci.yml", "new")], /Changed: .github.ci.yml \+1$/],
])("a pass says so when %s", async (_name, steps, warning) => {
  const pi = await startHost({
    files: { "a.test.js": "assert(1);", ".github/ci.yml": "" },
    script: [...steps, complete],
  });
  await pi.run("/goal Work --check true");
  expect(pi.said()).toMatch(warning);
});

test("a pass lists the lines changed since the start, not since the last commit", async () => {
  const pi = await startHost({ files: project, script: [fix, complete] });
  commitAll(pi.cwd);
  pi.write({ "old.txt": "dirty before\n" });
  await pi.run("/goal Work, verified by npm test");
  expect(pi.notices.at(-1).text).toMatch(/Changed: cart.txt \+1 -1$/);
});

test("/goal check runs the proofs without a request, and completes nothing", async () => {
  const pi = await startHost({ files: project, script: [ask] });
  await pi.run('/goal Work --check "sh check.sh"');
  await pi.run("/goal check");
  expect(pi.notices.at(-1).text).toMatch(/✗ sh check.sh exited 1\nFAIL total/);
  pi.write({ "cart.txt": "fixed" });
  await pi.run("/goal check");
  expect(pi.notices.at(-1).text).toBe("✓ sh check.sh passed");
  expect((await pi.status()).goal).toMatchObject({ state: "needs-you", verified: false });
  expect(pi.requests).toHaveLength(1);
});

test("your own pause does not show a failure from before the latest edit", async () => {
  const pi = await startHost({ files: project, script: [complete, fix, hang] });
  await pi.type('/goal Work --check "sh check.sh"');
  await pi.requested(3);
  await pi.run("/goal pause");
  expect(pi.notices.at(-1).text).toMatch(/^‖ Goal paused by you\n1 turn/);
});
