import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, fail, hang, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { isSummary, readAt, smallWindow, withSummaries } from "../support/context.ts";
import { carryOn, complete } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

const OBJECTIVE = "Rework the “cart”,\nexactly so";
const GOAL = `/goal ${OBJECTIVE} --check true`;
const [ROOMY, OURS, PIS] = [5000, 26_000, 31_000];

async function start(steps, summary?, options = {}) {
  const pi = await startHost({ ...smallWindow, ...options });
  withSummaries(pi, steps, summary);
  const compactions = () => pi.entries().filter(({ type }) => type === "compaction");
  return Object.assign(pi, { compactions, main: () => pi.requests.filter((request) => !isSummary(request)) });
}

function expectBriefed({ messages }) {
  expect(
    messages.filter(({ text }) => text.includes(`<objective>\n${OBJECTIVE}\n`) && text.includes("<command>\ntrue")),
  ).toHaveLength(1);
}

describe("at our threshold", () => {
  test("the run goes on unaborted, with the file lists, and no boundary handler is held before or after", async () => {
    const held = [];
    const watch = (step) => () => {
      held.push(["turn_end", "agent_before_settle", "context"].some((name) => pi.session.hasExtensionHandlers(name)));
      return step;
    };
    const write = call("write", { path: "new.txt", content: "x" });
    const pi = await start([write, readAt(ROOMY), readAt(OURS), say("Done.")].map(watch));
    await pi.run("Work");
    expect(pi.compactions()).toMatchObject([{ details: { readFiles: ["big.txt"], modifiedFiles: ["new.txt"] } }]);
    expect(pi.requests.at(-1).messages[0].text).toMatch(/Work went on[\s\S]*<read-files>\nbig.txt/);
    expect(pi.entries().filter(({ message }) => message?.stopReason === "aborted")).toEqual([]);
    expect(held).toEqual([false, false, false, false]);
    expect(pi.session.hasExtensionHandlers("turn_end")).toBe(false);
  });

  test("finished work stays finished", async () => {
    const pi = await start([readAt(ROOMY), readAt(ROOMY), { ...say("Done."), usage: { input: 28_000, output: 1 } }]);
    await pi.run("Work");
    expect([pi.compactions().length, pi.main().length]).toEqual([1, 3]);
  });

  test("compacting that frees too little is not repeated until there has been room", async () => {
    const pi = await start([ROOMY, OURS, OURS, OURS, OURS, ROOMY, OURS].map(readAt).concat(say("Done.")));
    await pi.run("Work");
    expect(pi.requests.map(isSummary).flatMap((summary, index) => (summary ? index : []))).toEqual([2, 8]);
  });

  test.each([
    ["an empty", say(" ")],
    ["a failed", fail("400 no")],
    ["a cut-off", { text: "Half", cutOff: true }],
  ])("%s summary is not committed, and the goal goes on", async (_name, summary) => {
    const pi = await start([readAt(ROOMY), readAt(OURS), readAt(OURS), complete], summary);
    await pi.run(GOAL);
    expect([pi.compactions(), pi.requests.filter(isSummary).length]).toEqual([[], 1]);
    expect(pi.said()).toContain("Compaction failed");
    expect((await pi.status()).goal.state).toBe("complete");
  });

  test("a summary that is thrown away still counts against the budget, and on the bill", async () => {
    const cutOff = { text: "Half", cutOff: true, usage: { input: 50_000, output: 1 } };
    const pi = await start([readAt(ROOMY), readAt(OURS), complete], cutOff);
    await pi.run(`${GOAL} --tokens 60k`);
    expect((await pi.status()).goal).toMatchObject({ state: "paused", reason: expect.stringContaining("token limit") });
    expect(pi.session.getSessionStats().tokens.input).toBe(ROOMY + OURS + 50_000);
  });

  test("the summary is retried as Pi's own requests are", async () => {
    const answers = [fail("529 overloaded"), say("Work went on.")];
    const piSettings = { ...smallWindow.piSettings, retry: { enabled: true, baseDelayMs: 1 } };
    const pi = await start([readAt(ROOMY), readAt(OURS), say("Done.")], () => answers.shift(), { piSettings });
    await pi.run("Work");
    expect(pi.compactions()).toHaveLength(1);
  });

  test("Pi's default reserve does not compact a small window after every request", async () => {
    const pi = await startHost({ contextWindow: 32_000, files: smallWindow.files });
    const reads = Array.from({ length: 30 }, (_, limit) => call("read", { path: "big.txt", limit: 700 - limit }));
    withSummaries(pi, [...reads, say("Done.")]);
    await pi.run("Work");
    expect(pi.requests.filter(isSummary).length).toBeLessThan(15);
    expect(pi.requests.filter(({ body }) => body.length / 4 > 32_000)).toEqual([]);
  });

  test("Esc during the summary leaves the history intact and the goal paused", async () => {
    const pi = await start([readAt(ROOMY), readAt(OURS)], hang);
    await pi.type(GOAL);
    await pi.requested(3);
    await pi.session.abort();
    await pi.idle();
    expect([pi.compactions(), pi.requests.length]).toEqual([[], 3]);
    expect((await pi.status()).goal.state).toBe("paused");
  });

  test.each([
    ["switched off", { settings: { autoCompaction: { enabled: false } } }],
    ["at 0", { agentFiles: { "killeros.json": { autoCompaction: { percentRemaining: 0 } } } }],
    [
      "with Pi's own switch off",
      { piSettings: { compaction: { ...smallWindow.piSettings.compaction, enabled: false } } },
    ],
  ])("nothing happens when %s", async (_name, options) => {
    const pi = await start([readAt(ROOMY), readAt(OURS), say("Done.")], undefined, options);
    await pi.run("Work");
    expect(pi.requests.map(isSummary)).toEqual([false, false, false]);
  });

  test("a burst gets its policy again", async () => {
    const pi = await start([say("Started."), readAt(ROOMY), readAt(OURS), complete]);
    await pi.run("Work");
    await pi.run("/go-on mode");
    expect(pi.compactions()).toHaveLength(1);
    expect(pi.requests.at(-1).last).toContain("deeper, not broader");
  });

  test("print mode compacts too", async () => {
    const pi = await startCli(smallWindow);
    withSummaries(pi, [readAt(ROOMY), readAt(OURS), say("Done.")]);
    expect(await pi.run("-p", "Work")).toMatchObject({
      code: 0,
      stdout: "Done.\n",
      stderr: expect.stringContaining("Compacting"),
    });
    expect(pi.requests.map(isSummary)).toEqual([false, false, true, false]);
  });
});

describe("whoever compacts, a goal goes on exactly once, briefed", () => {
  test.each([
    ["we, mid-turn", () => [readAt(OURS)], 1],
    ["we, at the turn's end", () => [readAt(ROOMY), { ...carryOn(), usage: { input: 28_000, output: 1 } }], 2],
    ["Pi, when one result crosses both thresholds", () => [readAt(PIS)], 1],
    ["Pi, after an overflow", () => [readAt(ROOMY), fail("prompt is too long: 40000 tokens > 32000 maximum")], 1],
  ])("%s", async (_name, crossing, turn) => {
    const steps = [readAt(ROOMY), ...crossing(), readAt(ROOMY), complete];
    const pi = await start(steps);
    await pi.run(GOAL);
    expect([pi.compactions().length, pi.main().length]).toEqual([1, steps.length]);
    for (const request of pi.main().slice(-2)) expectBriefed(request);
    expect((await pi.status()).goal).toMatchObject({ verified: true, turn, limit: 20 });
  });

  test("a steer survives two compactions as a note, and is not replayed as input", async () => {
    const steer = async () => {
      await pi.type("Keep the API stable", "steer");
      return readAt(ROOMY);
    };
    const pi = await start([steer, ...[ROOMY, OURS, ROOMY, OURS].map(readAt), complete]);
    await pi.run(GOAL);
    expect(pi.compactions()).toHaveLength(2);
    expectBriefed(pi.requests.at(-1));
    expect(pi.requests.at(-1).messages.filter(({ text }) => text.includes("API stable"))).toEqual([
      { role: "user", text: expect.stringContaining("<notes>\n- Keep the API stable") },
    ]);
  });

  test("Pi's compaction keeps the file lists of ours", async () => {
    const write = call("write", { path: "early.txt", content: "x" });
    const pi = await start([write, ...[ROOMY, OURS, ROOMY, PIS].map(readAt), say("Done.")]);
    await pi.run("Work");
    expect(pi.compactions().map(({ details }) => details.modifiedFiles)).toEqual([["early.txt"], ["early.txt"]]);
  });
});

describe("/compact during a run", () => {
  async function interrupted(line, summary, after) {
    const pi = await start([readAt(ROOMY), readAt(ROOMY), hang, ...after], summary);
    void pi.type(line);
    await pi.requested(3);
    return Object.assign(pi, { compacting: pi.session.compact().catch(() => {}) });
  }

  test.each([
    ["succeeds", undefined],
    ["fails", fail("400 no")],
  ])("the goal resumes once when it %s", async (_name, summary) => {
    const pi = await interrupted(GOAL, summary, [complete]);
    await expect.poll(async () => (await pi.status()).goal).toMatchObject({ verified: true, turn: 1 });
    expect(pi.main()).toHaveLength(4);
    expect(pi.main()[3].body).toContain("exactly so");
    expect(pi.said()).not.toContain("paused");
  });

  test("plain work resumes once too", async () => {
    const pi = await interrupted("Work", undefined, [say("Done.")]);
    await expect.poll(() => pi.session.getLastAssistantText()).toBe("Done.");
    expect(pi.main()).toHaveLength(4);
  });

  test.each([
    ["cancelling it", (pi) => pi.session.abortCompaction()],
    ["/goal pause", (pi) => pi.type("/goal pause")],
  ])("%s leaves the goal paused", async (_name, stop) => {
    const pi = await interrupted(GOAL, { text: "Summary.", delayMs: 300 }, []);
    await pi.requested(4);
    await stop(pi);
    await pi.compacting;
    await new Promise((done) => setTimeout(done, 200));
    expect((await pi.status()).goal.state).toBe("paused");
    expect(pi.main()).toHaveLength(3);
  });

  test("what the user typed meanwhile goes first, and nothing is resumed after it", async () => {
    const pi = await interrupted(GOAL, undefined, [{ ...complete, delayMs: 200 }]);
    await pi.compacting;
    await pi.run("Typed meanwhile");
    expect(pi.main()).toHaveLength(4);
    expect(pi.main()[3].body).toContain("Typed meanwhile");
    expectBriefed(pi.main()[3]);
  });

  test("an idle session starts nothing", async () => {
    const pi = await start([readAt(ROOMY), readAt(ROOMY), say("Done.")]);
    await pi.run("Work");
    await pi.session.compact();
    await new Promise((done) => setTimeout(done, 200));
    expect(pi.main()).toHaveLength(3);
  });
});

test("cancelling Pi's automatic compaction pauses the goal", async () => {
  const pi = await start([readAt(ROOMY), readAt(PIS)], hang);
  await pi.type(GOAL);
  await pi.requested(3);
  pi.session.abortCompaction();
  await pi.idle();
  expect((await pi.status()).goal.state).toBe("paused");
  expect(pi.main()).toHaveLength(2);
});

test("/auto-compact stores its setting, and refuses what is out of range", async () => {
  const pi = await startHost({ settings: { handoffMaxTokens: 9 } });
  for (const args of ["25", "off", "101", "status"]) await pi.run(`/auto-compact ${args}`);
  const saved = JSON.parse(readFileSync(join(pi.agentDir, "statecraft.json"), "utf8"));
  expect(saved).toEqual({ handoffMaxTokens: 9, autoCompaction: { enabled: false, percentRemaining: 25 } });
  expect(pi.notices.map(({ text }) => text)).toEqual(
    [/25%/, /is off/, /Usage.*101/, /is off/].map((text) => expect.stringMatching(text)),
  );
});

test("/auto-compact says when Pi's reserve comes before the percentage", async () => {
  const pi = await startHost({ contextWindow: 64_000 });
  for (const args of ["status", "40"]) await pi.run(`/auto-compact ${args}`);
  expect(pi.notices.map(({ text }) => text)).toEqual(
    [/Pi's own reserve: 26%.*your 15%/, /at 40% of the context remaining/].map((text) => expect.stringMatching(text)),
  );
});
