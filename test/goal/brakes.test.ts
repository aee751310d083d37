import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { call, fail, hang, report, say, together } from "../../scripts/scripted/script.ts";
import { carryOn, complete, fix, project, tireless, turn, turns, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

async function runGoal(line, model, options = {}) {
  const pi = await startHost({ files: project, ...options });
  pi.script.otherwise = model;
  await pi.run(`/goal ${line}`);
  return { pi, goal: (await pi.status()).goal };
}

const read = call("read", { path: "cart.txt" });

describe("runaways", () => {
  test("words without a decision get one reminder, then pause with the last words", async () => {
    const { pi, goal } = await runGoal("Work hard", ({ messages }) => say(`I need approval (${messages.length}).`));
    expect(pi.requests).toHaveLength(2);
    expect(pi.requests[1].last).toContain("without goal_update");
    expect(goal).toMatchObject({ state: "paused", reason: expect.stringContaining("I need approval (4)") });
  });

  test("a decision earns a new reminder", async () => {
    const { goal } = await runGoal("Work hard", complete, {
      script: [work(), say("Hm."), ...turns(1), work(), say("Hm.")],
    });
    expect(goal).toMatchObject({ state: "complete", turn: 4 });
  });

  test("continue without work pauses after three turns", async () => {
    const { pi, goal } = await runGoal("Work hard", carryOn);
    expect(goal).toMatchObject({ state: "paused", turn: 3, reason: expect.stringContaining("no progress") });
    expect(pi.requests).toHaveLength(3);
  });

  test("waits are not turns without progress", async () => {
    const wait = report("wait", "CI.", { waitSeconds: 0.001 });
    const { pi } = await runGoal("Work hard", complete, { script: [wait, wait, wait, wait] });
    await expect.poll(async () => (await pi.status()).goal).toMatchObject({ state: "complete", turn: 5 });
  });

  test("a continue equal to the last one pauses", async () => {
    const same = report("continue", "Same.", { nextAction: "Same." });
    const { goal } = await runGoal("Work hard", () => together(work(), same));
    expect(goal).toMatchObject({ state: "paused", turn: 2, reason: expect.stringContaining("repeated") });
  });

  test("the same next action with new work runs to the end", async () => {
    const { goal } = await runGoal("Write 30 files --turns 40", complete, { script: turns(30) });
    expect(goal).toMatchObject({ state: "complete", turn: 31 });
  });

  test("reading one file for ever pauses as a loop", async () => {
    const { pi, goal } = await runGoal("Work hard", read);
    expect(goal).toMatchObject({ state: "paused", reason: expect.stringContaining("loop") });
    expect(pi.requests).toHaveLength(11);
  });

  test("repeats between new work, and a poll that sleeps, are not a loop", async () => {
    const poll = call("bash", { command: "sleep 0.06" });
    const script = [...Array(10).fill(read), work(), ...Array(9).fill(read), ...Array(12).fill(poll)];
    expect((await runGoal("Work hard", complete, { script })).goal.state).toBe("complete");
  });

  test("every 50 requests without a decision use a turn", async () => {
    const { pi, goal } = await runGoal("Work --turns 2", work);
    expect(goal).toMatchObject({ state: "paused", turn: 2, reason: "turn limit reached (2/2)" });
    expect(pi.requests).toHaveLength(100);
  });

  test("a hook that refuses every tool stops the goal, and is named", async () => {
    const refuse = (api) => api.on("tool_call", () => ({ block: true, reason: "policy says no" }));
    const { pi, goal } = await runGoal("Work hard", carryOn, { extensions: [refuse] });
    expect(goal).toMatchObject({ state: "paused", reason: "goal_update is unavailable: policy says no" });
    expect(pi.requests).toHaveLength(3);
  });

  test("losing goal_update pauses before another request", async () => {
    const remove = (api) => api.on("tool_result", () => api.setActiveTools(["write"]));
    const { pi, goal } = await runGoal("Work hard", work, { extensions: [remove] });
    expect(goal.reason).toContain("goal_update is unavailable");
    expect(pi.requests).toHaveLength(1);
    await pi.run("/goal resume");
    expect(pi.said()).toContain("needs the goal_update tool");
  });
});

describe("limits", () => {
  test.each(["--turns=3 Work", "--turns 3 Work", "Work --turns 3"])("%s stops at 3", async (line) => {
    const { pi, goal } = await runGoal(line, tireless);
    expect(goal).toMatchObject({ state: "paused", objective: "Work", turn: 3, limit: 3 });
    expect(pi.requests).toHaveLength(6);
  });

  test("a limit costs no further request when the report shares its response with other calls", async () => {
    const { pi, goal } = await runGoal("Work --turns 2", turn);
    expect(goal).toMatchObject({ state: "paused", reason: "turn limit reached (2/2)" });
    expect(pi.requests).toHaveLength(2);
  });

  test.each(["--trns 3 Work", "Work --cots 5"])("%s is refused, and nothing starts", async (line) => {
    const { pi, goal } = await runGoal(line, tireless);
    expect([goal, pi.requests]).toEqual([null, []]);
    expect(pi.said()).toMatch(/Unknown option --\w+. Did you mean/);
  });

  test("a bare resume grants 20 turns at the limit only, and options are new totals", async () => {
    const { pi } = await runGoal("Work --turns 1", tireless);
    await pi.run("/goal resume --turns 3");
    expect((await pi.status()).goal).toMatchObject({ turn: 3, limit: 3 });
    await pi.run("/goal resume --turns 2");
    expect(pi.said()).toContain("Not resumed: turn limit reached (3/2)");
    pi.script.add(say("a"), say("b"));
    await pi.run("/goal RESUME");
    pi.script.add(complete);
    await pi.run("/goal resume");
    expect((await pi.status()).goal).toMatchObject({ state: "complete", turn: 6, limit: 23 });
  });

  test.each([
    ["--tokens 2.5k", "token limit reached (3k of 2.5k)"],
    ["--cost $0.004", "cost limit reached ($0.0045 of $0.0040)"],
  ])("%s is checked at every request, inside a turn too", async (option, reason) => {
    const { pi, goal } = await runGoal(`Work ${option}`, () => ({
      ...work(),
      usage: { input: 900, output: 100, cacheRead: 5000 },
    }));
    expect(goal).toMatchObject({ state: "paused", reason });
    await pi.run("/goal resume");
    expect(pi.said()).toMatch(/Not resumed.*higher total/);
    expect(pi.requests).toHaveLength(3);
  });

  test("the start notice says when --cost cannot stop the model, and only then", async () => {
    const { pi } = await runGoal("Work --cost 5", complete);
    expect(pi.said()).not.toContain("no price");
    await pi.session.setModel({ ...pi.session.model, cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } });
    await pi.run("/goal Work --cost 5");
    expect(pi.said()).toContain("$5.00 (never reached: Pi has no price for scripted-model, so use --tokens)");
  });

  test("--time counts working time, not waiting", async () => {
    const script = [report("wait", "CI.", { waitSeconds: 2.2 }), work(), { ...work(), delayMs: 2100 }];
    const { pi } = await runGoal("Work --time 2s", work, { script });
    await expect.poll(async () => (await pi.status()).goal.reason).toContain("time limit reached");
    expect(pi.requests).toHaveLength(3);
  });

  test.each([
    ["complete", [fix, complete]],
    ["needs-you", [report("ask", "Which?")]],
  ])("%s wins over the limits", async (state, script) => {
    const last = { ...script.at(-1), usage: { input: 1e5, output: 1 } };
    const { goal } = await runGoal('Work --turns 1 --tokens 50k --check "sh check.sh"', work, {
      script: script.with(-1, last),
    });
    expect(goal.state).toBe(state);
  });
});

describe("stopping", () => {
  test.each([
    ["Esc", (pi) => pi.session.abort(), "interrupted by you"],
    ["pause", (pi) => pi.type("/goal pause"), "paused by you"],
    ["stop", (pi) => pi.type("/goal Stop"), "paused by you"],
  ])("%s mid-stream pauses, and the next request is the user's", async (_name, stop, reason) => {
    const pi = await startHost({ script: [...turns(1), hang, say("Hello.")] });
    await pi.type("/goal Work hard");
    await pi.requested(3);
    await stop(pi);
    await pi.idle();
    expect((await pi.status()).goal).toMatchObject({ state: "paused", reason, turn: 1 });
    await pi.run("Something else");
    expect(pi.requests).toHaveLength(4);
    expect((await pi.status()).goal.state).toBe("paused");
  });

  test.each(["tool_execution_end", "agent_settled"])(
    "a pause at %s, between turns, lets no request out",
    async (moment) => {
      const pauser = (api) => api.on(moment, () => void pi.type("/goal pause"));
      const pi = await startHost({
        extensions: [pauser],
        script: [moment === "agent_settled" ? say("Hm.") : carryOn(), hang],
      });
      await pi.run("/goal Work hard");
      expect((await pi.status()).goal.state).toBe("paused");
      expect(pi.requests).toHaveLength(1);
    },
  );

  test("a pause is saved before the run is aborted", async () => {
    let savedByThen = "";
    const watcher = (api) =>
      api.on("agent_start", (_event, { signal, sessionManager }) =>
        signal.addEventListener("abort", () => {
          savedByThen = readFileSync(sessionManager.getSessionFile(), "utf8");
        }),
      );
    const pi = await startHost({ script: [hang], extensions: [watcher] });
    await pi.type("/goal Work hard");
    await pi.requested(1);
    await pi.run("/goal pause");
    expect(savedByThen).toContain('"event":"goal.pause"');
  });

  test("Esc in Pi's retry delay pauses", async () => {
    const pi = await startHost({ script: [fail("overloaded")], piSettings: { retry: { baseDelayMs: 60_000 } } });
    await pi.type("/goal Work hard");
    await expect.poll(() => pi.session.isRetrying).toBe(true);
    pi.session.abortRetry();
    await pi.idle();
    expect((await pi.status()).goal).toMatchObject({ state: "paused", reason: "interrupted by you" });
  });
});

describe("provider errors", () => {
  const piSettings = { retry: { enabled: false } };

  test("an overload that outlasts Pi's retries backs off visibly, then goes on", async () => {
    const settings = { goal: { retryDelaysSeconds: [0.5] } };
    const { pi, goal } = await runGoal("Work hard", complete, { settings, script: Array(4).fill(fail("overloaded")) });
    expect(goal).toMatchObject({ state: "waiting", reason: "Provider error, retry 1/1: overloaded", turn: 0 });
    await expect.poll(async () => (await pi.status()).goal).toMatchObject({ state: "complete", turn: 1 });
  });

  const editing = (target) => (pi) =>
    pi.on(target.event, (event, ctx) => {
      const { id } = ctx.sessionManager.getBranch().findLast(({ message }) => message?.role === target.role);
      return { entries: [...event.entries, { type: "context_edit", targetId: id, replacement: target.replacement }] };
    });

  test.each([
    { event: "turn_end", role: "user", replacement: { content: "Work, shortened" } },
    { event: "turn_end", role: "assistant", replacement: null },
    { event: "agent_before_settle", role: "user", replacement: null },
  ])("another extension's edit of the $role message at $event is not taken for Esc", async (target) => {
    const { pi, goal } = await runGoal("Work hard", fail("503 busy"), {
      piSettings: { retry: { maxRetries: 1, baseDelayMs: 1 } },
      extensions: [editing(target)],
    });
    expect(pi.entries().filter(({ type }) => type === "context_edit").length).toBeGreaterThan(1);
    expect(goal).toMatchObject({ state: "waiting", reason: expect.stringContaining("503 busy") });
  });

  test("after the last delay it pauses", async () => {
    const { pi } = await runGoal("Work hard", fail("503 busy"), {
      piSettings,
      settings: { goal: { retryDelaysSeconds: [0.01, 0.01] } },
    });
    await expect
      .poll(async () => (await pi.status()).goal)
      .toMatchObject({ state: "paused", reason: "provider error: 503 busy" });
    expect(pi.requests).toHaveLength(3);
  });

  test.each([
    ["You have hit your ChatGPT usage limit (plus plan). Try again in ~95 min.", "waiting"],
    ["You have hit your ChatGPT usage limit (plus plan). Try again in ~4000 min.", "paused"],
    ["401 invalid x-api-key", "paused"],
  ])("%s leaves it %s", async (message, state) => {
    const { pi, goal } = await runGoal("Work hard", fail(message), { piSettings });
    expect(goal).toMatchObject({ state, reason: expect.stringContaining(message) });
    await pi.run("/goal pause");
    expect((await pi.status()).goal.state).toBe("paused");
    expect(pi.requests).toHaveLength(1);
  });
});
