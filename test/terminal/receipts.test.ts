import { expect, test } from "vitest";
import { call, fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";
import { commitAll, startScreenless } from "./support.ts";

const write = (path, content) => call("write", { path, content });

test("a receipt counts its own request only, and never reaches the model", async () => {
  const usage = { input: 1000, output: 500 };
  const pi = await startScreenless({
    files: { a: "1\n" },
    script: [
      { ...write("a", "2\n3\n"), usage },
      { text: "Done.", usage },
      { text: "Hello.", usage },
    ],
  });
  commitAll(pi.cwd);
  pi.write({ mine: "untouched\n" });
  await pi.run("Change a");
  await pi.run("Hi");
  const [first, second] = pi.receipts();
  expect(first).toMatchObject({ outcome: "done", tokens: 3000, cost: expect.closeTo(0.003, 6) });
  expect(first.changes).toEqual({ files: 1, added: 2, deleted: 1, listed: [{ path: "a", added: 2, deleted: 1 }] });
  expect(second).toMatchObject({ tokens: 1500, changes: undefined });
  expect(pi.requests[2].messages.map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "toolResult",
    "assistant",
    "user",
  ]);
});

test("outside Git the changes are unknown, not none", async () => {
  const pi = await startScreenless({ script: [write("a", "1"), say("Done.")] });
  await pi.run("Write a");
  expect(pi.receipts()[0].changes).toBeNull();
});

test.each([
  [fail("401 Invalid API key"), /\/login.*prompt is kept/],
  [fail("429 Quota exceeded for this API key: requested 401 tokens"), /Wait for the limit/],
  [fail("402 insufficient_quota"), /limit to lift.*prompt is kept/],
  [fail("400 Bad request"), /\/model.*prompt is kept/],
  [say(" "), /no answer.*prompt is kept/],
  [{ text: "Half", cutOff: true, usage: { input: 10, output: 16_384 } }, /output limit/],
])("a failed or empty turn says what to do next: %j", async (reply, advice) => {
  const pi = await startScreenless({ script: [reply, say("Fine.")] });
  await pi.run("Fix the cart");
  expect(pi.receipts()).toMatchObject([{ outcome: "failed", advice: expect.stringMatching(advice) }]);
  await pi.run("continue");
  expect(pi.requests[1].body).toContain("Fix the cart");
});

test("a refused account is not sent to /login, which is for Pi's own", async () => {
  const asAccount = (pi) =>
    pi.on("message_end", ({ message }) => {
      if (message.role === "assistant") message.provider = "scripted@work";
    });
  const pi = await startScreenless({ script: [fail("401 Invalid API key")], extensions: [asAccount] });
  await pi.run("Hi");
  expect(pi.receipts()[0].advice).toContain("/account add scripted work");
});

test("a retry that succeeds gives one receipt, and an abort is not a failure", async () => {
  const pi = await startScreenless({ script: [fail("503 overloaded"), say("Done."), hang] });
  await pi.run("First");
  void pi.type("Second");
  await pi.requested(3);
  await pi.session.abort();
  await pi.idle();
  expect(pi.receipts().map(({ outcome }) => outcome)).toEqual(["done", "stopped"]);
});

test("cancelling Pi's retry delay is a stop, not a failure", async () => {
  const pi = await startScreenless({
    script: [fail("503 overloaded")],
    piSettings: { retry: { baseDelayMs: 60_000 } },
  });
  void pi.type("First");
  await expect.poll(() => pi.session.isRetrying).toBe(true);
  pi.session.abortRetry();
  await pi.idle();
  expect(pi.receipts()).toMatchObject([{ outcome: "stopped" }]);
});

test("a check shows its last result, unless it was piped or an edit came after its pass", async () => {
  const bash = (command) => call("bash", { command });
  const pi = await startScreenless({
    files: { "good.js": "", "bad.js": "throw 1" },
    script: [
      bash("node --test good.js"),
      write("a", ""),
      bash("node --test bad.js | cat"),
      bash("node --test bad.js"),
      say("Done."),
    ],
  });
  await pi.run("Test");
  expect(pi.receipts()[0].checks).toEqual([{ command: "node --test bad.js", passed: false }]);
});

test("there is no receipt when switched off, or outside the TUI", async () => {
  const off = await startScreenless({ settings: { ui: { receipts: false } }, script: [say("Done.")] });
  await off.run("Hi");
  expect(off.receipts()).toEqual([]);
  const rpc = await startHost({ script: [say("Done.")] });
  await rpc.run("Hi");
  expect(rpc.entries().at(-1).type).toBe("message");
});

test.each([
  ['--check "exit 1" --turns 2 Fix it', "stopped"],
  ['--check "exit 0" Fix it', "done"],
  ["Fix it", "done"],
  ["--no-review Fix it", "unchecked"],
])("only a passed check or review earns a goal the tick: /goal %s is %s", async (goal, outcome) => {
  const pi = await startScreenless({ script: [report("complete"), report("complete", "Really.")] });
  await pi.run(`/goal ${goal}`);
  await expect.poll(() => pi.receipts().map((receipt) => receipt.outcome)).toEqual([outcome]);
});

async function startEditingGoal() {
  const piSettings = { compaction: { keepRecentTokens: 10 } };
  const pi = await startScreenless({ script: [write("a", "1\n".repeat(200)), hang], piSettings });
  commitAll(pi.cwd);
  await pi.type("/goal Fix it");
  await pi.requested(2);
  return pi;
}

test("Esc in a goal gives a stopped receipt with the files so far", async () => {
  const pi = await startEditingGoal();
  await pi.session.abort();
  await expect.poll(pi.receipts).toMatchObject([{ outcome: "stopped", changes: { files: 1 } }]);
});

test("waiting for Git does not turn /compact in a goal into a pause", async () => {
  const pi = await startEditingGoal();
  pi.script.otherwise = ({ tools }) => (tools.length > 0 ? report("complete") : say("Summary."));
  await pi.session.compact();
  await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
  await expect
    .poll(() =>
      pi
        .receipts()
        .map(({ outcome }) => outcome)
        .sort(),
    )
    .toEqual(["continuing", "done"]);
});
