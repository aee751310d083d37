import { expect, test } from "vitest";
import { call, fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { complete, tireless, turns, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

const POLICY = "deeper, not broader";
const policies = ({ messages }) => messages.filter(({ text }) => text.includes(POLICY)).length;

async function withTask(script, options = {}) {
  const pi = await startHost({ files: { "a.txt": "a" }, script: [say("Started."), ...script], ...options });
  await pi.run("Build it");
  return pi;
}

test("/go-on sends one nudge, with the policy only the first time", async () => {
  const pi = await withTask([say("One."), say("Two.")]);
  await pi.run("/go-on");
  await pi.run("/go-on");
  expect(pi.requests.map(policies)).toEqual([0, 1, 1]);
  expect(pi.requests[2].last).toBe("Go on.");
  expect((await pi.status()).burst).toEqual({ state: "off", nudges: 0, reason: null });
});

test.each([
  [
    "a closing phrase, after one that is negated",
    [work(), say("Not done yet."), work(), say("All done.")],
    2,
    "complete",
  ],
  ["a closing phrase split over blocks", [say(["The task is comp", "lete."])], 1, "complete"],
  ["a report, in any language", [work(), say("Shall I continue?"), report("complete", "完成了")], 2, "complete"],
  ["a choice", [say("Should I use Postgres or SQLite?")], 1, "Postgres or SQLite?"],
  ["ask", [report("ask", "Which?")], 1, "Which?"],
  ["an error", [fail("400 bad request")], 1, "bad request"],
  ["two answers without work", [say("Hm."), work(), say("So."), say("Well."), say("Er.")], 4, "no progress"],
  ["a loop", Array(11).fill(call("read", { path: "a.txt" })), 1, "loop"],
])("a burst stops on %s", async (_name, script, nudges, reason) => {
  const pi = await withTask(script);
  await pi.run("/go-on mode");
  expect((await pi.status()).burst).toEqual({ state: "off", nudges, reason: expect.stringContaining(reason) });
  expect(pi.said()).toContain(reason);
  expect(pi.requests).toHaveLength(1 + script.length);
  expect(policies(pi.requests.at(-1))).toBe(1);
});

test.each([
  ["answers", ({ last }) => (/wrote/i.test(last) ? say("More to do.") : work()), undefined, 15, 30],
  ["reports", tireless, 3, 3, 6],
  ["never answers", work, 2, 2, 100],
])("a model that %s is stopped at the nudge limit", async (_name, model, maxNudges, nudges, requests) => {
  const pi = await withTask([], { settings: { burst: { maxNudges } } });
  pi.script.otherwise = model;
  await pi.run("/go-on-mode on");
  expect((await pi.status()).burst).toEqual({
    state: "off",
    nudges,
    reason: `nudge limit reached (${nudges}/${nudges})`,
  });
  expect(pi.requests).toHaveLength(1 + requests);
});

test.each([
  ["Esc", (pi) => pi.session.abort()],
  ["/go-on-mode off", (pi) => pi.type("/go-on-mode off")],
  ["/go-on-mode", (pi) => pi.type("/go-on-mode")],
])("%s stops a burst", async (_name, stop) => {
  const pi = await withTask([hang]);
  await pi.type("/go-on mode");
  await pi.requested(2);
  await stop(pi);
  await pi.idle();
  expect((await pi.status()).burst).toMatchObject({ state: "off", reason: expect.stringContaining("by you") });
  expect(pi.requests).toHaveLength(2);
});

test("a restored burst is off, whatever the settings", async () => {
  const first = await withTask([hang], { settings: { goal: { autoResume: true } } });
  await first.type("/go-on mode");
  await first.requested(2);
  const pi = await first.restart();
  await pi.idle();
  expect((await pi.status()).burst).toMatchObject({ state: "off", nudges: 1 });
  expect(pi.requests).toEqual([]);
});

test("go-on is refused during a goal, and in an empty session", async () => {
  const pi = await startHost({ script: [report("wait", "CI.", { waitSeconds: 60 })] });
  await pi.run("/go-on mode");
  await pi.run("/goal Work hard");
  await pi.run("/go-on mode");
  await pi.run("/go-on");
  const errors = pi.notices.filter(({ level }) => level === "error").map(({ text }) => text.split(".")[0]);
  expect(errors).toEqual(["There is nothing to go on with yet", "A goal is running", "A goal is running"]);
  expect(pi.requests).toHaveLength(1);
});

test("pi -c -p runs a burst, or one nudge, to its end", async () => {
  const pi = await startCli({
    script: [say("Started."), say("Stepped."), ...turns(1), work(), say("More."), complete],
  });
  await pi.run("-p", "Build it");
  expect(await pi.run("-c", "-p", "/go-on")).toMatchObject({ code: 0, stdout: "Stepped.\n" });
  expect(await pi.run("-c", "-p", "/go-on mode")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("complete"),
  });
  expect(pi.requests).toHaveLength(7);
});

test.runIf(hasTmux)("the shortcuts nudge, start and stop, and can be changed", async () => {
  const pi = await startTerminal({
    script: [say("Started."), say("Stepped."), hang],
    settings: { keys: { goOn: "alt+k" } },
  });
  pi.type("Build it");
  await pi.shows("Started.");
  pi.press("M-k");
  await pi.shows("Stepped.");
  pi.press("M-g");
  await pi.requested(3);
  pi.press("C-M-g");
  await pi.shows("stopped by you");
});
