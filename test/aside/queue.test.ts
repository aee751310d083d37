import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fail, hang, say } from "../../scripts/scripted/script.ts";
import { carryOn, complete, turn, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { asked, delivered, gate, hears, promoted, waiting } from "./support.ts";

/** A goal whose first request is still open, with these answers promoted behind it. */
async function behindGoal(...answers) {
  const first = gate();
  const pi = await startHost({
    script: [first.step],
    settings: { goal: { retryDelaysSeconds: [0.05] } },
    piSettings: { retry: { enabled: false } },
  });
  await pi.type("/goal Fix the cart");
  await pi.requested(1);
  for (const answer of answers) await promoted(pi, answer);
  return { pi, reply: first.open };
}

describe("promotion", () => {
  test("the confirm shows the whole answer, and a refusal sends nothing", async () => {
    const pi = await startHost({ answers: [false] });
    await asked(pi, "/btw Why?", `${"Long. ".repeat(2000)}The end.`);
    await pi.run("/btw promote");
    expect(pi.dialogs[0].detail).toMatch(/Why\?[\s\S]*The end\.$/);
    expect([pi.requests.length, await waiting(pi)]).toEqual([1, 0]);
  });

  test("without an answer there is nothing to confirm", async () => {
    const pi = await startHost();
    await pi.run("/side promote");
    expect(pi.said()).toContain("no answer to promote");
    expect(pi.dialogs).toEqual([]);
  });

  test("an answer that another extension rewrites on the way still goes once", async () => {
    const rewrite = ({ source }) => (source === "extension" ? { action: "transform", text: "Rewritten." } : undefined);
    const pi = await startHost({ extensions: [(api) => api.on("input", rewrite)] });
    pi.script.otherwise = say("Noted.");
    await promoted(pi, "Use round.");
    await pi.requested(2);
    await pi.idle();
    await pi.run("Next");
    expect([pi.requests.slice(1).map(({ last }) => last), await waiting(pi)]).toEqual([["Rewritten.", "Next"], 0]);
  });

  test("in a brand-new session it goes at once, and is on disk before its request ends", async () => {
    const pi = await startHost({ script: [hang] });
    await promoted(pi, "Use round.", "side");
    await pi.requested(2);
    const again = await pi.restart({ script: [say("Hi.")] });
    await again.run("Hello");
    expect([delivered(again), again.requests.length]).toEqual([["Use round."], 1]);
  });

  test("a duplicate is refused while it waits, after it has run, and after a restart", async () => {
    const main = gate();
    const pi = await startHost({ script: [main.step, say("Noted.")] });
    void pi.type("Work");
    await pi.requested(1);
    await promoted(pi, "Use round.", "side");
    await pi.type("/side promote");
    expect(pi.said()).toMatch(/number 1 in the queue.*\n.*already promoted, and is waiting/);
    main.open(say("Done."));
    await pi.idle();
    await pi.run("/side promote");
    expect(pi.said()).toContain("already promoted, and has gone");
    const again = await pi.restart();
    await again.run("/side promote");
    expect(again.said()).toContain("already promoted, and has gone");
    expect(delivered(again)).toEqual(["Use round."]);
  });

  test("two confirms of one answer, open at once, deliver it once", async () => {
    const pi = await startHost({ script: [say("Noted.")], answers: [true, true] });
    await asked(pi, "/btw Why?", "Use round.");
    await Promise.all([pi.type("/btw promote"), pi.type("/btw promote")]);
    await pi.idle();
    expect(delivered(pi)).toEqual(["Use round."]);
    expect(pi.said()).toContain("already promoted");
  });
});

describe("the queue", () => {
  test("answers wait for the goal's report, go in order, and each run is a turn of the goal", async () => {
    const { pi, reply } = await behindGoal("First.", "Second.");
    expect(await waiting(pi)).toBe(2);
    pi.script.add(carryOn(), turn(), complete);
    reply(work());
    await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
    expect(pi.requests[3].body).not.toContain("First.");
    expect(pi.requests[4].body).toContain("First.");
    expect(pi.requests[4].body).not.toContain("Second.");
    expect(delivered(pi)).toEqual(["First.", "Second."]);
    expect(await pi.status()).toMatchObject({ goal: { turn: 3 }, queue: { waiting: 0 } });
  });

  test("the user's own queued message goes first", async () => {
    const { pi, reply } = await behindGoal("Promoted.");
    await pi.type("Mine first", "followUp");
    pi.script.add(turn(), complete);
    reply(carryOn());
    await expect.poll(() => delivered(pi)).toEqual(["Promoted."]);
    expect(pi.requests[2].last).toBe("Mine first");
  });

  test.each([
    ["a pause", (pi) => pi.type("/goal pause"), say("Cut short.")],
    ["Esc", (pi) => void pi.session.abort(), say("Cut short.")],
    ["a provider failure", () => {}, fail("401 Bad key")],
  ])("after %s nothing is sent until the user resumes", async (_name, stop, last) => {
    const { pi, reply } = await behindGoal("Use round.");
    await stop(pi);
    reply(last);
    await pi.idle();
    expect([pi.requests.length, await waiting(pi)]).toEqual([2, 1]);
    await hears(pi, "1 promoted side answer waiting");
    pi.script.add(say("Noted."), complete);
    await pi.run("/goal resume");
    expect(delivered(pi)).toEqual(["Use round."]);
    expect((await pi.status()).goal.state).toBe("complete");
  });

  test("a goal that retries by itself keeps its delay, and then lets the answer in", async () => {
    const { pi, reply } = await behindGoal("Use round.");
    pi.script.add(turn(), complete);
    reply(fail("503 overloaded"));
    await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
    expect(pi.requests[2].body).not.toContain("Use round.");
    expect([delivered(pi), await waiting(pi)]).toEqual([["Use round."], 0]);
    expect(pi.said()).not.toContain("your next prompt");
  });

  test("without a goal, a provider failure holds the answer until the next prompt", async () => {
    const main = gate();
    const pi = await startHost({ script: [main.step, say("Done."), say("Noted.")] });
    void pi.type("Work");
    await pi.requested(1);
    await promoted(pi, "Use round.");
    main.open(fail("401 Bad key"));
    await hears(pi, "1 promoted side answer waiting");
    expect(delivered(pi)).toEqual([]);
    await pi.run("Again");
    expect(delivered(pi)).toEqual(["Use round."]);
  });

  test("a pause just after the send stops the run before any request", async () => {
    const pauses = (api) =>
      api.on("input", async ({ text }) => {
        if (text.includes("Use round.")) await pi.type("/goal pause");
      });
    const first = gate();
    const pi = await startHost({ script: [first.step], extensions: [pauses] });
    await pi.type("/goal Fix the cart");
    await pi.requested(1);
    await promoted(pi, "Use round.");
    first.open(carryOn());
    await hears(pi, /paused/i);
    await pi.idle();
    expect(pi.requests).toHaveLength(2);
    pi.script.otherwise = complete;
    await pi.run("/goal resume");
    expect(delivered(pi)).toEqual(["Use round."]);
  });

  test("an answer whose own run fails is not sent again", async () => {
    const pi = await startHost({ script: [fail("401 Bad key"), say("Hi.")] });
    await promoted(pi, "Use round.");
    await pi.idle();
    await pi.run("Hello");
    expect([delivered(pi), await waiting(pi)]).toEqual([["Use round."], 0]);
  });

  test("killed after any line of the session file, each answer is delivered exactly once", async () => {
    const { pi, reply } = await behindGoal("First.", "Second.");
    const { sessionFile } = pi.session;
    const lines = () => readFileSync(sessionFile, "utf8").split(/(?<=\n)/);
    const queuedAt = lines().length;
    pi.script.add(turn(), complete);
    reply(turn());
    await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
    await pi.close();
    const whole = lines();
    const counts = new Set();
    for (let length = queuedAt; length <= whole.length; length++) {
      writeFileSync(sessionFile, whole.slice(0, length).join(""));
      const again = await startHost({ sandbox: pi, sessionFile });
      await again.idle();
      const left = 2 - delivered(again).length;
      counts.add(left);
      expect([again.requests.length, await waiting(again)]).toEqual([0, left]);
      expect(/(\d) promoted side answer/.exec(again.said())?.[1] ?? "0").toBe(String(left));
      again.script.otherwise = say("Noted.");
      await again.run("Carry on");
      expect(delivered(again), `after line ${length}`).toEqual(["First.", "Second."]);
      await again.close();
    }
    expect([...counts]).toEqual([2, 1, 0]);
  });

  test("a handoff takes the queue along, and gives it back only if the new session is lost", async () => {
    const main = gate();
    const pi = await startHost({ script: [main.step, say("Summary."), say("Noted.")] });
    void pi.type("Work");
    await pi.requested(1);
    await promoted(pi, "Use round.");
    const old = pi.session.sessionFile;
    await pi.type("/handoff");
    main.open(say("Done."));
    await expect.poll(() => delivered(pi)).toEqual(["Use round."]);
    await pi.idle();
    const next = pi.session.sessionFile;
    expect(next).not.toBe(old);
    await pi.runtime.switchSession(old);
    expect([delivered(pi), await waiting(pi)]).toEqual([[], 0]);
    rmSync(next);
    expect(await waiting(await pi.restart())).toBe(1);
  });
});

describe("an answer that goes ahead of starting work", () => {
  async function heldByPause() {
    const { pi, reply } = await behindGoal("Round half even.");
    await pi.type("/goal pause");
    reply(say("Too late."));
    await pi.idle();
    return { pi, before: pi.requests.length };
  }

  test("is the resumed goal's turn, so its report counts", async () => {
    const { pi, before } = await heldByPause();
    pi.script.add(complete);
    await pi.run("/goal resume");
    expect(delivered(pi)).toEqual(["Round half even."]);
    expect((await pi.status()).goal).toMatchObject({ state: "complete", turn: 1 });
    expect(pi.requests).toHaveLength(before + 1);
  });

  test("is under the goal's limits", async () => {
    const { pi, before } = await heldByPause();
    pi.script.add(...Array.from({ length: 5 }, () => ({ ...work(), usage: { input: 60_000, output: 1 } })));
    await pi.run("/goal resume --tokens 50k");
    expect((await pi.status()).goal.reason).toContain("token limit");
    expect(pi.requests).toHaveLength(before + 1);
  });

  test.each([
    ["/goal resume", "/goal pause"],
    ["/go-on-mode on", "/go-on-mode off"],
  ])("after %s is stopped by %s", async (start, stop) => {
    const { pi, before } = await heldByPause();
    pi.script.add(hang);
    await pi.type(start);
    await pi.requested(before + 1);
    await pi.type(stop);
    await expect.poll(() => pi.session.isIdle, { timeout: 5000 }).toBe(true);
    expect(delivered(pi)).toEqual(["Round half even."]);
  });
});
