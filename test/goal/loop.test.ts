import { describe, expect, test } from "vitest";
import { call, report, say, together } from "../../scripts/scripted/script.ts";
import { carryOn, complete, fix, project, turn, turns, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

describe("decisions", () => {
  test("a false complete is refused with the check's output, and the real fix is verified", async () => {
    const pi = await startHost({ files: project, script: [complete, fix, complete] });
    await pi.run("/goal Fix the cart total, verified by npm test");
    expect(pi.said()).toContain("Goal started · at most 20 turns\n  ✗ npm test   fails now; must pass");
    expect(pi.requests[0].messages[0]).toEqual({ role: "user", text: "Fix the cart total, verified by npm test" });
    expect(pi.requests[1].last).toMatch(/refused: npm test exited 1[\s\S]*expected 19.99, got 19/);
    expect(pi.requests).toHaveLength(3);
    expect((await pi.status()).goal).toEqual({
      state: "complete",
      reason: "npm test passed",
      objective: "Fix the cart total, verified by npm test",
      turn: 2,
      limit: 20,
      verified: true,
      reviewed: false,
      checks: [{ command: "npm test", before: "failed", now: "passed" }],
      warnings: [],
      cost: expect.any(Number),
      files: [{ path: "cart.txt", added: 1, deleted: 1 }],
      answer: "The total is right.",
    });
    expect(pi.said()).toMatch(/Goal verified[\s\S]*Changed: cart.txt/);
  });

  test.each([
    ["", "✓ Goal reviewed, no check"],
    ["--no-review ", "○ Goal reported done, not checked"],
  ])("without a proof /goal %sends unverified, and says so", async (option, outcome) => {
    const pi = await startHost({ script: [complete] });
    await pi.run(`/goal ${option}Tidy up, verified by the checkout benchmark`);
    expect((await pi.status()).goal).toMatchObject({ state: "complete", verified: false, turn: 1 });
    expect(pi.said()).toContain(outcome);
  });

  test("turns follow each other in one run, on an unchanged prefix", async () => {
    const pi = await startHost({ script: [say("Hi."), ...turns(3), complete, say("Bye.")] });
    await pi.run("Hello");
    await pi.run("/goal Work hard");
    await pi.run("Thanks");
    expect(pi.requests).toHaveLength(9);
    for (const [index, { body }] of pi.requests.slice(1).entries()) {
      expect(body.startsWith(pi.requests[index].body.slice(0, -2))).toBe(true);
    }
    expect(pi.requests[8].last).toContain("no longer running");
  });

  test("blocked takes effect only on the third turn in a row with one key", async () => {
    const blocked = (blockerKey) => together(work(), report("blocked", "No database.", { blockerKey }));
    const pi = await startHost({
      script: [blocked("db"), blocked("db"), blocked("net"), blocked("db"), blocked("db"), blocked("db")],
    });
    await pi.run("/goal Migrate it");
    expect((await pi.status()).goal).toMatchObject({ state: "blocked", reason: "No database.", turn: 6 });
    expect(pi.requests).toHaveLength(6);
  });

  test("ask needs the user, whose reply resumes the goal", async () => {
    const pi = await startHost({ script: [report("ask", "Half up or half even?"), carryOn(), complete] });
    await pi.run("/goal Round it");
    expect((await pi.status()).goal).toMatchObject({ state: "needs-you", reason: "Half up or half even?" });
    await pi.run("Half even");
    expect((await pi.status()).goal).toMatchObject({ state: "complete", turn: 3 });
  });

  test("wait makes no request until its deadline", async () => {
    let asked = 0;
    let woken = 0;
    const pi = await startHost({
      script: [
        () => {
          asked = Date.now();
          return report("wait", "CI runs.", { waitSeconds: 0.2 });
        },
        () => {
          woken = Date.now();
          return complete;
        },
      ],
    });
    await pi.type("/goal Ship it");
    await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
    expect(woken - asked).toBeGreaterThanOrEqual(200);
    expect(pi.requests).toHaveLength(2);
  });

  test("a message ends a wait", async () => {
    const pi = await startHost({ script: [report("wait", "CI runs.", { waitSeconds: 3600 }), complete] });
    await pi.run("/goal Ship it");
    expect((await pi.status()).goal).toMatchObject({ state: "waiting", reason: "CI runs." });
    await pi.run("CI is green");
    expect((await pi.status()).goal.state).toBe("complete");
  });

  test.each([
    [report("continue"), "nextAction"],
    [report("continue", " ", { nextAction: "x" }), "evidence"],
    [report("blocked"), "blockerKey"],
    [report("wait", "x", { waitSeconds: 3601 }), "at most 3600"],
  ])("an incomplete report is sent back and uses no turn (%#)", async (flawed, flaw) => {
    const pi = await startHost({ script: [flawed, complete] });
    await pi.run("/goal Work hard");
    expect(pi.requests[1].last).toContain(flaw);
    expect((await pi.status()).goal).toMatchObject({ state: "complete", turn: 1 });
  });

  test("a second decision in one response is ignored", async () => {
    const pi = await startHost({ script: [together(carryOn(), complete), report("ask", "Well?")] });
    await pi.run("/goal Work hard");
    expect(pi.requests[1].last).toContain("already has its decision");
    expect((await pi.status()).goal).toMatchObject({ state: "needs-you", turn: 2 });
  });

  test("a proof waits for the edit before it, and no edit runs after it has passed", async () => {
    const spoil = call("write", { path: "cart.txt", content: "broken again" });
    const pi = await startHost({ files: project, script: [together(fix, complete, spoil)] });
    await pi.run('/goal Fix it --check "sh check.sh"');
    expect((await pi.status()).goal.verified).toBe(true);
    expect(pi.read("cart.txt")).toBe("fixed\n");
    expect(pi.requests).toHaveLength(1);
  });

  test("goal_update is a harmless no-op when nothing runs", async () => {
    const pi = await startHost({ script: [complete, say("Fine.")] });
    await pi.run("Hello");
    expect(pi.requests[1].last).toContain("not a goal or go-on turn");
    expect((await pi.status()).goal).toBeNull();
    expect(pi.entries().filter(({ customType }) => customType === "statecraft")).toEqual([]);
  });
});

describe("the user's input", () => {
  test.each(["steer", "followUp"])(
    "a %s is delivered once, before the next automatic turn, and resets nothing",
    async (how) => {
      const pi = await startHost();
      pi.script.add(...turns(1), work(), async () => {
        await pi.type("Keep the API stable", how);
        return carryOn();
      });
      pi.script.otherwise = turn;
      await pi.run("/goal Work --turns 4");
      expect(pi.requests[4].last).toBe("Keep the API stable");
      expect(pi.requests.at(-1).messages.filter(({ text }) => text.includes("API stable"))).toHaveLength(1);
      expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 4, limit: 4 });
    },
  );

  test("a goal set during the user's own run starts after it", async () => {
    const pi = await startHost();
    pi.script.add(async () => {
      await pi.type("/goal Work hard");
      return say("Answer.");
    }, complete);
    await pi.run("Question");
    expect(pi.requests[1].messages.map(({ text }) => text).slice(0, 3)).toEqual(["Question", "Answer.", "Work hard"]);
    expect((await pi.status()).goal.state).toBe("complete");
  });

  test("another extension's dialog shows the goal as needing the user", async () => {
    const answer = Promise.withResolvers();
    const asker = (api) =>
      api.on(
        "tool_call",
        async ({ toolName }, ctx) => void (toolName === "write" && (await ctx.ui.confirm("Allow?", ""))),
      );
    const pi = await startHost({ extensions: [asker], answers: [() => answer.promise], script: [work(), complete] });
    await pi.type("/goal Work hard");
    await expect.poll(async () => (await pi.status()).goal).toMatchObject({ state: "needs-you", reason: "Allow?" });
    answer.resolve(true);
    await expect.poll(async () => (await pi.status()).goal.state).toBe("complete");
  });
});
