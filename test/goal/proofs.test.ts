import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, report } from "../../scripts/scripted/script.ts";
import { complete, fix, project } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

const ask = report("ask", "Well?");
const write = (path, content) => call("write", { path, content });

/** A killed child that nobody has reaped yet is no longer running. */
function isRunning(pid) {
  return (
    execFileSync("sh", ["-c", `ps -o stat= -p ${Number(pid)} || true`], { encoding: "utf8" })
      .replace(/^\s*Z.*/s, "")
      .trim() !== ""
  );
}

test.each([
  ["verified by `sh check.sh`", "sh check.sh must pass"],
  ["verified by `no-such-program --all`", "Proof: none"],
  ["verified by a careful review", "Proof: none"],
  ["verified by:\n- `true` passes\n- `sh check.sh` passes", "Proof: true && sh check.sh must pass."],
  ["verified by npm test --check “sh check.sh”", "Proof: sh check.sh must pass."],
])("%s gives: %s", async (words, proof) => {
  const pi = await startHost({ files: project, script: [ask] });
  await pi.run(`/goal Fix it, ${words}`);
  expect(pi.notices[0].text).toContain(proof);
});

test("a named file must change in content, not just be rewritten", async () => {
  const pi = await startHost({ files: project, script: [write("cart.txt", "broken\n"), complete, fix, complete] });
  await pi.run("/goal Fix `cart.txt`");
  expect(pi.requests[2].last).toContain("cart.txt has not changed");
  expect((await pi.status()).goal).toMatchObject({ verified: true, reason: "cart.txt was changed" });
});

test("both proofs must pass", async () => {
  const pi = await startHost({ script: [complete, write("out/notes.md", "x"), complete] });
  await pi.run('/goal Write a report to "out/notes.md" --check true');
  expect(pi.requests[1].last).toContain("out/notes.md does not exist");
  expect((await pi.status()).goal.reason).toBe("true passed, and out/notes.md was created");
});

test("only the tail of a huge output goes to the model", async () => {
  const pi = await startHost({ script: [complete, ask] });
  await pi.run('/goal Work --check "seq 1 500000; exit 3"');
  expect(pi.requests[1].last).toMatch(/exited 3[\s\S]*500000/);
  expect(pi.requests[1].last.length).toBeLessThan(4500);
});

test("a check that times out fails, and leaves no process", async () => {
  const pi = await startHost({ script: [complete, ask], settings: { goal: { checkTimeoutSeconds: 0.5 } } });
  await pi.run("/goal Work --check 'sleep 60 & echo $! > pid; wait'");
  expect(pi.requests[1].last).toContain("timed out");
  await expect.poll(() => isRunning(pi.read("pid"))).toBe(false);
});

test.each([
  ["Esc", (pi) => pi.session.abort()],
  ["a pause", (pi) => pi.type("/goal pause")],
])("%s cancels a check, and uses no turn", async (_name, stop) => {
  const pi = await startHost({ script: [complete] });
  await pi.type("/goal Work --check 'sleep 60 & echo $! > tmp; mv tmp pid; wait'");
  await expect.poll(() => existsSync(join(pi.cwd, "pid"))).toBe(true);
  await stop(pi);
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 0, verified: false });
  await expect.poll(() => isRunning(pi.read("pid"))).toBe(false);
  expect(pi.requests).toHaveLength(1);
});

const HELD = "'echo run >> runs; until test -e go; do sleep 0.02; done'";

test("a check bound while the old one runs is the one that decides", async () => {
  const pi = await startHost({ script: [complete, ask] });
  await pi.type(`/goal Work --check ${HELD}`);
  await expect.poll(() => existsSync(join(pi.cwd, "runs"))).toBe(true);
  await pi.type("/goal resume --check false");
  pi.write({ go: "" });
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "needs-you", verified: false });
  expect(pi.requests[1].last).toContain("false exited 1");
});

test("/goal check never runs beside the goal's own proofs", async () => {
  const pi = await startHost({ script: [ask, complete] });
  await pi.run(`/goal Work --check ${HELD}`);
  const byHand = pi.type("/goal check");
  await expect.poll(() => existsSync(join(pi.cwd, "runs"))).toBe(true);
  const reply = pi.type("Go on");
  await byHand;
  await pi.type("/goal check");
  pi.write({ go: "" });
  await reply;
  expect(pi.said()).toMatch(/Check cancelled.\nThe proofs are already running.\n✓ Goal verified/);
});

test("the check of a replaced goal cannot complete the new one", async () => {
  const pi = await startHost({ script: [complete, ask], answers: [true] });
  await pi.type("/goal Old --check 'touch started; sleep 0.5'");
  await expect.poll(() => existsSync(join(pi.cwd, "started"))).toBe(true);
  await pi.run("/goal New");
  expect((await pi.status()).goal).toMatchObject({ state: "needs-you", objective: "New", verified: false });
});

test.each([
  ["nothing changed", [], "true", /! No files changed/],
  [
    "a test changed",
    [fix, write("test/cart.test.js", "")],
    "npm test",
    /Changed: cart.txt.*\n! Tests also changed: test\/cart.test.js/,
  ],
  ["the check's script changed", [write("check.sh", "true")], "npm test", /! The check's own script also changed/],
  [
    "the package script changed",
    [write("package.json", '{"scripts":{"test":"true"}}')],
    "npm test",
    /own script also changed/,
  ],
  ...["cd web && npm test", "npm --prefix web test"].map((check) => [
    `the script of ${check} changed`,
    [write("web/package.json", '{"scripts":{"test":"true"}}')],
    check,
    /own script also changed/,
  ]),
  [
    "a test was deleted",
    [call("bash", { command: "rm a.test.js" }), fix],
    "true",
    /! Tests also changed: 1 file deleted/,
  ],
  ["only a hidden folder changed", [write(".github/ci.yml", "new")], "true", /Changed: .github.ci.yml$/],
])("a pass says so when %s", async (_name, steps, check, warning) => {
  const pi = await startHost({
    files: { ...project, "a.test.js": "", ".github/ci.yml": "", "web/package.json": { scripts: { test: "false" } } },
    script: [...steps.map((step) => ({ ...step, delayMs: 20 })), complete],
  });
  await pi.run(`/goal Work --check "${check}"`);
  expect(pi.said()).toMatch(warning);
});

test("in Git a pass lists the lines changed since the start, and no warning is due", async () => {
  const pi = await startHost({ files: { ...project, "old.txt": "dirty before\n" }, script: [fix, complete] });
  execFileSync("git", ["init", "-q"], { cwd: pi.cwd });
  await pi.run("/goal Work, verified by npm test");
  expect(pi.notices.at(-1).text).toMatch(/Changed: cart.txt \+1 -1$/);
});

test("/goal check runs the proofs without a request, and completes nothing", async () => {
  const pi = await startHost({ files: project, script: [ask] });
  await pi.run('/goal Work --check "sh check.sh"');
  await pi.run("/goal check");
  expect(pi.notices.at(-1).text).toMatch(/✗ sh check.sh exited 1\nFAIL total/);
  rmSync(join(pi.cwd, "cart.txt"));
  pi.write({ "cart.txt": "fixed" });
  await pi.run("/goal check");
  expect(pi.notices.at(-1).text).toBe("✓ sh check.sh passed");
  expect((await pi.status()).goal).toMatchObject({ state: "needs-you", verified: false });
  expect(pi.requests).toHaveLength(1);
});
