import { describe, expect, onTestFinished, test, vi } from "vitest";
import { call, fail, hang, report, say, together } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { carryOn, complete, project, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

const ask = report("ask", "Well?");
const reread = call("read", { path: "cart.txt" });
const costing = (dollars, step) => () => ({ ...step(), usage: { input: dollars * 1e6, output: 0 } });
/** Ends a runaway, so that a test fails rather than hangs. */
const upTo = (most, step) => (request) => (request.messages.length > most * 2 ? say("Gave up.") : step(request));

/** A step that is given only once `release` is called. */
function held(step) {
  const { promise, resolve } = Promise.withResolvers();
  return { step: () => promise.then(step), release: resolve };
}

describe("started while the model is working for the user", () => {
  async function duringRun(command, model, options) {
    const first = held(model);
    const pi = await startHost({ files: project, script: [first.step], ...options });
    pi.script.otherwise = upTo(200, model);
    const run = pi.type("Tidy the cart");
    await pi.requested(1);
    await pi.type(command);
    first.release();
    await run;
    await pi.idle();
    return pi;
  }

  test("a goal's cost limit ends that run", async () => {
    const pi = await duringRun("/goal --cost 0.05 Mend the cart", costing(0.02, work));
    expect((await pi.status()).goal).toMatchObject({ state: "paused", reason: expect.stringContaining("cost limit") });
    expect(pi.requests).toHaveLength(3);
  });

  test("so does its time limit", async () => {
    const pi = await duringRun("/goal --time 1s Mend the cart", () => ({ ...work(), delayMs: 200 }));
    expect((await pi.status()).goal.reason).toContain("time limit");
  });

  test.each([
    ["goal", "/goal Mend the cart"],
    ["burst", "/go-on-mode on"],
  ])("a %s brakes a loop in that run", async (workflow, command) => {
    const pi = await duringRun(command, () => reread);
    expect((await pi.status())[workflow].reason).toContain("stuck in a loop");
    expect(pi.requests).toHaveLength(11);
  });

  test.each([
    ["goal", "/goal Mend the cart"],
    ["burst", "/go-on-mode on"],
  ])("a %s brakes a model that repeats its report in that run", async (workflow, command) => {
    const pi = await duringRun(command, () => complete);
    expect((await pi.status())[workflow].reason).toContain("stuck in a loop");
    expect(pi.requests).toHaveLength(11);
  });

  test.each([
    ["goal", "/goal --turns 1 Mend the cart", 51],
    ["burst", "/go-on-mode on", 101],
  ])("a %s's turn limit bounds that run", async (workflow, command, requests) => {
    const pi = await duringRun(command, work, { settings: { burst: { maxNudges: 1 } } });
    expect((await pi.status())[workflow].reason).toContain("limit reached (1/1)");
    expect(pi.requests).toHaveLength(requests);
  });

  test("a dialog in that run is not the goal's working time", async () => {
    const question = call("question", { question: "Which currency?", options: [{ label: "Euro" }] });
    const replies = [question, say("Tidied."), ask];
    const answerLate = ({ detail }) => {
      const now = Date.now;
      const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 3600_000);
      onTestFinished(() => clock.mockRestore());
      return detail[0];
    };
    const pi = await duringRun("/goal --time 10m Mend the cart", () => replies.shift(), { answers: [answerLate] });
    expect((await pi.status()).goal.state).toBe("needs-you");
  });

  test("a goal waits for that run to end, and then has all of its turns", async () => {
    const replies = [work(), work(), say("Tidied."), ask];
    const pi = await duringRun("/goal Mend the cart", () => replies.shift());
    expect(pi.requests[2].body).not.toContain("Mend the cart");
    expect(pi.requests[3].last).toContain("you have 20 turns left");
  });

  test.each([
    ["/goal Mend the cart", "/goal pause"],
    ["/goal Mend the cart", "/goal clear"],
    ["/goal Mend the cart", "/handoff"],
    ["/go-on-mode on", "/go-on-mode off"],
  ])("after %s, %s ends that run", async (start, stop) => {
    const pi = await startHost({ script: [hang, hang] });
    const run = pi.type("Tidy the cart");
    await pi.requested(1);
    await pi.type(start);
    await pi.type(stop);
    await run;
    expect(pi.entries().findLast(({ message }) => message?.role === "assistant").message.stopReason).toBe("aborted");
  });
});

test("a prompt right behind /goal runs within the goal's limits", async () => {
  const pi = await startHost();
  pi.script.otherwise = upTo(100, costing(0.02, work));
  await Promise.all([pi.type("/goal --cost 0.05 Mend the cart"), pi.type("And the tax", "followUp")]);
  await expect.poll(pi.status).toMatchObject({ goal: { reason: expect.stringContaining("cost limit") } });
  await pi.idle();
  expect(pi.requests.length).toBeLessThanOrEqual(4);
});

describe("a message that is queued when the work stops is kept for the resume", () => {
  const QUEUED = "Also add the tax";

  test.each([
    ["a cost limit at a report", "--cost 0.05", costing(0.06, carryOn)],
    ["a cost limit beside other calls", "--cost 0.05", costing(0.06, () => together(work(), carryOn()))],
    ["a cost limit in mid-turn", "--cost 0.05", costing(0.06, work)],
    ["a cost limit at an answer", "--cost 0.05", costing(0.06, () => say("Hm."))],
    ["the turn limit", "--turns 1", carryOn],
    ["a loop", "", () => together(...Array(11).fill(reread))],
  ])("by %s", async (_name, limit, last) => {
    const reply = held(last);
    const pi = await startHost({ files: project, script: [reply.step] });
    await pi.type(`/goal Mend the cart ${limit}`);
    await pi.requested(1);
    await pi.type(QUEUED, "followUp");
    reply.release();
    await pi.idle();
    expect([(await pi.status()).goal.state, pi.requests.length]).toEqual(["paused", 1]);

    pi.script.add(carryOn, ask);
    await pi.run("/goal resume --cost 5");
    expect(pi.requests.at(-1).messages.filter(({ text }) => text === QUEUED)).toHaveLength(1);
  });

  test.each(["a restart", "a handoff"])("also through %s, which empties Pi's queue", async (move) => {
    const reply = held(costing(0.06, work));
    let pi = await startHost({ files: project, script: [reply.step] });
    await pi.type("/goal Mend the cart --cost 0.05");
    await pi.requested(1);
    await pi.type(QUEUED, "followUp");
    reply.release();
    await pi.idle();
    if (move === "a restart") pi = await pi.restart();
    else {
      const { sessionFile } = pi.session;
      pi.script.add(say("## Objective\nMend the cart"));
      await pi.type("/handoff");
      await expect.poll(() => pi.session.sessionFile).not.toBe(sessionFile);
      await expect.poll(pi.status).toMatchObject({ goal: { state: "paused" } });
    }
    pi.script.add(ask);
    await pi.run("/goal resume --cost 5");
    expect(pi.requests.at(-1).body).toContain(QUEUED);
  });

  test.each([
    ["followUp", "an abort", (pi) => pi.session.abort()],
    ["steer", "/goal pause", (pi) => pi.type("/goal pause")],
  ])("a %s message outlasts %s and a restart", async (how, _name, stop) => {
    const first = await startHost({ script: [hang] });
    await first.type("/goal Mend the cart");
    await first.requested(1);
    await first.type(QUEUED, how);
    await stop(first);
    await expect.poll(first.status).toMatchObject({ goal: { state: "paused" } });
    const pi = await first.restart({ script: [ask] });
    await pi.run("/goal resume");
    expect(pi.requests.at(-1).body).toContain(QUEUED);
  });

  test("but one that is queued when the goal completes is the user's next prompt", async () => {
    const reply = held(() => complete);
    const pi = await startHost({ script: [reply.step, say("Added.")] });
    await pi.type("/goal Mend the cart");
    await pi.requested(1);
    await pi.type(QUEUED, "followUp");
    reply.release();
    await pi.requested(2);
    expect(pi.requests[1].last).toBe(QUEUED);
  });

  test.skipIf(!hasTmux)("in the TUI too, where it stays in the queue and not in the way of typing", async () => {
    const reply = held(costing(0.06, work));
    const pi = await startTerminal({ script: [reply.step, carryOn, ask] });
    pi.type("/goal Mend the cart --cost 0.05");
    await pi.requested(1);
    pi.write(QUEUED);
    pi.press("M-Enter");
    await pi.shows(`Follow-up: ${QUEUED}`);
    reply.release();
    await pi.shows("Goal paused: cost limit");
    pi.type("/goal resume --cost 5");
    await pi.requested(3);
    expect(pi.requests[2].last).toBe(QUEUED);
  });
});

describe.each([
  ["our threshold", "", 175_000],
  ["our threshold under --fresh", "--fresh", 175_000],
  ["Pi's threshold", "", 190_000],
])("the response that spends the budget crosses %s", (_name, fresh, input) => {
  test.each([
    ["a tool call", work],
    ["an answer", () => say("Hm.")],
    ["a report", carryOn],
  ])("and ends in %s: no summary is paid for", async (_ending, last) => {
    const pi = await startHost({
      files: project,
      piSettings: { compaction: { keepRecentTokens: 1 } },
      script: [work, work, { ...last(), usage: { input, output: 0 } }],
    });
    pi.script.otherwise = say("## Objective\nMend the cart");
    await pi.run(`/goal --cost 0.05 ${fresh} Mend the cart`);
    await expect.poll(pi.status).toMatchObject({ goal: { reason: expect.stringContaining("cost limit") } });
    await pi.idle();
    expect(pi.requests).toHaveLength(3);
  });
});

test("a reply to ask makes no request once the budget is spent, and reaches the model at the resume", async () => {
  const pi = await startCli({ script: [costing(0.06, () => ask), ask] });
  await pi.run("-p", "/goal Mend the cart --cost 0.05");
  expect(await pi.run("-c", "-p", "Round half up")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("cost limit"),
  });
  expect(pi.requests).toHaveLength(1);
  await pi.run("-c", "-p", "/goal resume --cost 5");
  expect(pi.requests[1].body).toContain("Round half up");
});

describe("a burst in an outage", () => {
  const piSettings = { retry: { enabled: false } };

  test("waits, goes on with the same nudge, and lives through it in print mode", async () => {
    const script = [say("Step one."), fail("503 overloaded"), work, say("All done.")];
    const pi = await startCli({ script, piSettings, settings: { goal: { retryDelaysSeconds: [0.2] } } });
    await pi.run("-p", "Start");
    expect(await pi.run("-c", "-p", "/go-on mode")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("reported complete"),
    });
    expect(JSON.parse((await pi.run("-c", "-p", "/status --json")).stdout).burst.nudges).toBe(1);
  });

  test("says what it waits for, and can be stopped meanwhile", async () => {
    const pi = await startHost({ script: [say("Step one."), fail("503 overloaded")], piSettings });
    await pi.run("Start");
    await pi.run("/go-on mode");
    expect((await pi.status()).burst).toMatchObject({ state: "on", reason: expect.stringContaining("retry 1/6") });
    await pi.run("/go-on-mode off");
    expect([(await pi.status()).burst.state, pi.requests.length]).toEqual(["off", 2]);
  });

  test("stops when the waits are used up", async () => {
    const pi = await startHost({
      script: [say("Step one.")],
      piSettings,
      settings: { goal: { retryDelaysSeconds: [0, 0] } },
    });
    pi.script.otherwise = fail("503 overloaded");
    await pi.run("Start");
    await pi.type("/go-on mode");
    await expect
      .poll(pi.status)
      .toMatchObject({ burst: { state: "off", reason: expect.stringContaining("provider error") } });
    expect(pi.requests).toHaveLength(4);
  });

  test.skipIf(!hasTmux)("shows the wait in the TUI, where Esc ends it", async () => {
    const pi = await startTerminal({ script: [say("Step one."), fail("503 overloaded")], piSettings });
    pi.type("Start");
    await pi.shows("Step one.");
    pi.type("/go-on-mode on");
    await pi.shows(/Waiting.*left · esc to stop/);
    pi.press("Escape");
    await pi.shows("Go-on stopped: interrupted by you");
  });
});
