import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { expect, onTestFinished, test } from "vitest";
import { toRecord } from "../persistence/record.ts";
import { blankRecord, restore } from "../persistence/restore.ts";
import { createSandbox, writeFiles } from "../scripts/scripted/sandbox.ts";
import { call, report, say } from "../scripts/scripted/script.ts";
import { startHost } from "./support/host.ts";

// A session as format 1 wrote it: a burst, a semantic patch, a plan run as a goal, a compaction, a promoted side
// answer and a handoff. Users have such files, so when a test here fails, mend the code and never the fixture.

const LINES = readFileSync(new URL("fixtures/format-1.jsonl", import.meta.url), "utf8").split(/(?<=\n)/);

const CHECK = "grep -q fixed cart.txt\n";
/** What format 1 saved for that script. The recorded session had a folder and a script of its own. */
const CHECK_DIGEST = "nXcAbzR7NkgMIBIdRbWtB6MK0yyl0x-EIYrZyUOiPF0";

function save(lines) {
  const sandbox = createSandbox({ files: { "check.sh": CHECK, "cart.txt": "broken\n" } });
  onTestFinished(sandbox.remove);
  writeFiles(sandbox.root, {
    "session.jsonl": lines
      .join("")
      .replace('"/home/user/shop"', JSON.stringify(sandbox.cwd))
      .replace(/(?<=checkDigest":")[^"]+/, CHECK_DIGEST),
  });
  return { sandbox, sessionFile: join(sandbox.root, "session.jsonl") };
}

/** Opens the session as it stood after the last entry that this event caused. */
async function openAfter(event, options) {
  const end = LINES.findLastIndex((line) => line.includes(`"event":"${event}"`));
  const pi = await startHost({ ...save(LINES.slice(0, end + 1)), ...options });
  await pi.idle();
  expect([pi.requests, pi.notices.filter(({ level }) => level === "error")]).toEqual([[], []]);
  return pi;
}

test("every entry can be read, and sets no field that the charts have since dropped", () => {
  const session = SessionManager.open(save(LINES).sessionFile);
  const fields = (record) => Object.values(record).map((chart) => Object.keys(chart).sort());
  for (const { id } of session.getEntries()) {
    session.branch(id);
    const { world, damage } = restore(session);
    expect([damage, fields(toRecord(world))]).toEqual([null, fields(blankRecord())]);
  }
});

test("its burst is off, with its count", async () => {
  const pi = await openAfter("burst.start");
  expect((await pi.status()).burst).toMatchObject({
    state: "off",
    nudges: 1,
    reason: expect.stringContaining("reopened"),
  });
});

test("its semantic mode is on, and knows what it has observed", async () => {
  const pi = await openAfter("semantic.checked", {
    script: [call("semantic_intent", { intent: "review" }), say("Seen.")],
  });
  await pi.run("Where are we?");
  expect(pi.requests[0].tools).not.toContain("write");
  expect(pi.requests[1].last).toContain("patched cart.txt");
});

test("its plan mode is locked, and shows the draft again", async () => {
  const pi = await openAfter("plan.proposed");
  expect((await pi.status()).plan.state).toBe("planning");
  await pi.type("/plan");
  await expect.poll(() => pi.dialogs[0]?.title).toMatch(/2\. Add the tax[\s\S]*Check: sh check.sh/);
});

test("its compaction is not paid for again", async () => {
  const pi = await openAfter("compaction.boundary", { script: [say("Hello.")] });
  await pi.run("Hello");
  expect(pi.requests).toHaveLength(1);
});

test("its handoff summary is used without a new request", async () => {
  const pi = await openAfter("handoff.drafted");
  const old = pi.session.sessionFile;
  await pi.type("/handoff");
  await expect.poll(pi.said).toContain("Handed off");
  expect([pi.session.sessionFile === old, pi.requests]).toEqual([false, []]);
});

test("its goal and side answer come back from a lost handoff, and the goal runs to a verified end", async () => {
  const script = [say("Noted."), call("write", { path: "cart.txt", content: "fixed\n" }), report("complete")];
  const pi = await openAfter("handoff.opened", { script });
  expect(await pi.status()).toMatchObject({
    goal: { state: "paused", objective: "Mend the cart", turn: 3, limit: 9 },
    queue: { waiting: 1 },
  });
  await pi.type("/goal resume");
  // The side answer takes the fourth turn.
  await expect.poll(pi.status).toMatchObject({ goal: { verified: true, turn: 5 }, queue: { waiting: 0 } });
  expect(pi.said()).toMatch(/50k tokens.*\$5\.00.*1h/s);
  expect(pi.requests[0].body).toMatch(/Add the tax.*And the tax.*Side answer/);
});

test("its check keeps its last failure, and the goal goes on in format 2 without losing the old entries", async () => {
  const script = [call("write", { path: "cart.txt", content: "fixed\n" }), report("ask", "Well?")];
  const pi = await openAfter("proof.done", { script });
  expect((await pi.status()).goal.checks).toEqual([{ command: "sh check.sh", before: null, now: "failed" }]);
  await pi.run("/goal resume");

  const again = await pi.restart({ script: [report("complete")] });
  expect(again.notices.filter(({ level }) => level === "error")).toEqual([]);
  const versions = again.entries().flatMap(({ customType, data }) => (customType === "statecraft" ? data.v : []));
  expect([...new Set(versions)]).toEqual([1, 2]);
  await again.run("Yes");
  // How the files stood at its start is not known, so its check alone cannot verify it.
  expect((await again.status()).goal).toMatchObject({ verified: true, reviewed: true, limit: 9 });
});

test("its check's script, gutted before the upgrade, verifies nothing until it is put back", async () => {
  const edit = (path, content) => call("write", { path, content });
  const script = [report("complete"), edit("check.sh", CHECK), edit("cart.txt", "fixed\n"), report("complete")];
  const pi = await openAfter("proof.done", { script });
  writeFiles(pi.cwd, { "check.sh": "true\n" });
  await pi.run("/goal resume");
  expect(pi.requests[1].last).toContain("the check's own script was changed");
  expect((await pi.status()).goal).toMatchObject({
    verified: true,
    warnings: ["The changed files could not be listed"],
  });
});

test.each([
  [{ command: "npm test", source: "option" }, "npm test passed", true],
  [null, "cart.txt was changed", false],
])("a goal that ended with the check %j opens with its result", async (check, summary, verified) => {
  const changes = { count: 1, files: [{ path: "a.test.js", added: 1, deleted: 0 }], tests: ["a.test.js"] };
  const set = {
    "goal.state": "complete",
    "goal.check": check,
    "goal.last": { status: "complete", evidence: "It rounds.", nextAction: "", blockerKey: "" },
    "goal.verdict": { passed: true, summary, excerpt: "", changes, checkChanged: true, at: 1 },
    "goal.stop": { cause: "proven", detail: "", at: 1 },
  };
  const last = JSON.parse(LINES.at(-1));
  const entry = {
    ...last,
    type: "custom",
    customType: "statecraft",
    id: "ending",
    parentId: last.id,
    data: { v: 1, event: "proof.done", set },
  };
  const pi = await startHost(save([...LINES, `${JSON.stringify(entry)}\n`]));
  expect((await pi.status()).goal).toMatchObject({
    state: "complete",
    verified,
    answer: "It rounds.",
    files: changes.files,
    warnings: [expect.stringContaining("own script"), expect.stringContaining("a.test.js")],
  });
});
