import { readFileSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hang, report, say } from "../../scripts/scripted/script.ts";
import { complete, turns } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

const autoResume = { goal: { autoResume: true } };

async function midGoal(options = {}) {
  const pi = await startHost({ script: [say("Hi."), ...turns(2), hang], ...options });
  await pi.run("Hello");
  await pi.type("/goal Work --turns 9");
  await pi.requested(6);
  return pi;
}

const messagesOf = (pi, role) => pi.entries().filter(({ message }) => message?.role === role);

test("after a crash the goal is paused with its counters, says so, and one resume continues it", async () => {
  const pi = await (await midGoal()).restart({ script: [complete] });
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 2, limit: 9 });
  expect(pi.said()).toMatch(/Goal paused: Pi exited[\s\S]*\/goal resume/);
  expect(pi.requests).toEqual([]);
  await pi.run("/goal resume");
  expect((await pi.status()).goal).toMatchObject({ state: "complete", turn: 3, limit: 9 });
});

test("autoResume continues after a restart, but not after a pause", async () => {
  const pi = await (await midGoal({ settings: autoResume })).restart({ script: [hang] });
  await pi.requested(1);
  await pi.run("/goal pause");
  const again = await pi.restart();
  await again.idle();
  expect((await again.status()).goal.reason).toBe("paused by you");
  expect(again.requests).toEqual([]);
});

test("a fork never resumes by itself", async () => {
  const pi = await midGoal({ settings: autoResume });
  await pi.runtime.fork(pi.session.sessionManager.getLeafId(), { position: "at" });
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "paused", reason: "the session was forked", turn: 2 });
  expect(pi.requests).toHaveLength(6);
});

test("/tree gives each point its own goal, and spends nothing", async () => {
  const pi = await midGoal();
  await pi.session.abort();
  await pi.idle();
  const [before, , , inside] = messagesOf(pi, "assistant");
  await pi.session.navigateTree(inside.id);
  expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 1, reason: "you moved in the session tree" });
  await pi.session.navigateTree(before.id);
  await pi.idle();
  expect((await pi.status()).goal).toBeNull();
  expect(pi.requests).toHaveLength(6);
});

test.each([
  ["still ahead", 0],
  ["overdue", 600],
])("a deadline that is %s after /reload wakes the goal exactly once", async (_name, reloadMs) => {
  const slow = (api) =>
    api.on(
      "session_shutdown",
      ({ reason }) => reason === "reload" && new Promise((done) => setTimeout(done, reloadMs)),
    );
  const pi = await startHost({ extensions: [slow], script: [report("wait", "CI.", { waitSeconds: 0.5 }), complete] });
  await pi.run("/goal Work hard");
  await pi.session.reload();
  await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
  await pi.idle();
  expect(pi.requests).toHaveLength(2);
});

test("a new session, or a second Pi in the folder, knows nothing of the goal or its timer", async () => {
  const pi = await startHost({ script: [report("wait", "CI.", { waitSeconds: 0.5 })] });
  await pi.run("/goal Work hard");
  await pi.runtime.newSession();
  const second = await startHost({ sandbox: pi });
  await new Promise((done) => setTimeout(done, 600));
  expect([(await pi.status()).goal, (await second.status()).goal]).toEqual([null, null]);
  expect(pi.requests).toHaveLength(1);
});

test("the session's growth per turn is small, and independent of the objective", async () => {
  const growth = async (objective) => {
    const pi = await startHost({ script: [...turns(200), complete] });
    await pi.run(`/goal --turns 300 ${objective}`);
    const ours = readFileSync(pi.session.sessionFile, "utf8")
      .split("\n")
      .filter((line) => line.includes('"customType":"statecraft"'));
    expect((await pi.status()).goal.turn).toBe(201);
    return ours.slice(1).join("").length / 200;
  };
  const [short, long] = [await growth("Work hard"), await growth(`Work ${"x".repeat(4000)}`)];
  expect(long).toBeLessThan(1500);
  expect(Math.abs(long - short)).toBeLessThan(50);
});

describe("damage", () => {
  async function reopenWith(spoil) {
    const pi = await midGoal({ settings: autoResume });
    const { sessionFile } = pi.session;
    const lines = readFileSync(sessionFile, "utf8").trimEnd().split("\n");
    await pi.close();
    const index = lines.findLastIndex((line) => line.includes('"event":"report"'));
    writeFileSync(sessionFile, `${lines.with(index, spoil(lines[index])).join("\n")}\n`);
    const size = statSync(sessionFile).size;
    const reopened = await startHost({ sandbox: pi, sessionFile, script: [complete] });
    await reopened.idle();
    return { pi: reopened, written: readFileSync(sessionFile, "utf8").slice(size) };
  }

  test.each([
    ["a newer version", (line) => line.replace('"v":2', '"v":3'), "newer version"],
    ["a bad value", (line) => line.replace('"goal.used.turns":2', '"goal.used.turns":"two"'), "malformed"],
    ["an unknown state", (line) => line.replace('"set":{', '"set":{"goal.state":"gone",'), "gone"],
    ["a corrupt line", (line) => line.slice(0, 40), "corrupt"],
  ])("%s is reported, runs nothing, and leaves the goal for the user to resume", async (_name, spoil, cause) => {
    const { pi, written } = await reopenWith(spoil);
    expect(pi.said()).toMatch(new RegExp(`cannot be read in full.*${cause}`, "s"));
    expect((await pi.status()).goal).toMatchObject({ state: "paused", objective: "Work" });
    expect(pi.requests).toEqual([]);
    expect(written).not.toContain("statecraft");
    await pi.run("/goal resume");
    const again = await pi.restart();
    expect((await again.status()).goal.state).toBe("complete");
    expect(again.said()).toBe("");
  });
});

describe("a full disk", () => {
  function failSaves(pi) {
    pi.session.sessionManager.appendCustomEntry = () => {
      throw new Error("ENOSPC");
    };
  }

  test("starts no turn", async () => {
    const pi = await startHost();
    failSaves(pi);
    await pi.run("/goal Work hard");
    expect(pi.requests).toEqual([]);
    expect(pi.said()).toContain("could not be saved (ENOSPC)");
  });

  test("does not keep a stop from stopping", async () => {
    const pi = await midGoal();
    failSaves(pi);
    await pi.run("/goal pause");
    expect((await pi.status()).goal.state).toBe("paused");
    expect(pi.requests).toHaveLength(6);
  });
});
