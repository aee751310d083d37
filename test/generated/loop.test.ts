import { describe, expect, test } from "vitest";
import { modelAfter } from "./paths.ts";
import { replay } from "./replay.ts";

// The model runs the same charts as Pi, so it would share a chart's mistake. These paths state their outcome outright.

/** Replays the moves after a chat, whose one request is not counted. */
async function outcomeOf(path) {
  const { stage, acknowledged } = await replay(modelAfter(["chat", ...path.split(" → ")]).moves);
  const requests = stage.requests.filter(({ kind }) => kind === "main").slice(1);
  return { ...acknowledged.at(-1).status, requests };
}

async function expectStop(path, reason, count) {
  const { goal, burst, requests } = await outcomeOf(path);
  expect(goal ?? burst).toMatchObject({ state: goal ? "paused" : "off", reason: expect.stringContaining(reason) });
  expect(requests).toHaveLength(count);
}

describe("a run of the user's own ends when the goal or burst that started during it stops", () => {
  test.each([
    ["prompt → /goal → loop", "stuck in a loop", 1],
    ["prompt → /goal --tokens → work at great cost", "token limit", 1],
    ["prompt → /goal --time → work for an hour", "time limit", 1],
    ["prompt → /goal --turns 1 → work → work for 50 requests", "turn limit", 51],
    ["prompt → /goal → provider refuses", "provider error", 1],
    ["prompt → /goal → work → /goal pause", "paused by you", 2],
    ["prompt → /go-on-mode on → loop", "stuck in a loop", 1],
    ["prompt → /go-on-mode on → provider refuses", "provider error", 1],
    ["prompt → /go-on-mode on → work → /go-on-mode off", "stopped by you", 2],
  ])("%s", expectStop);
});

test("a goal that must hand off for lack of room ends a run of the user's own first", async () => {
  const { requests } = await outcomeOf("prompt → /goal --fresh → work, filling the context");
  expect(requests).toHaveLength(1);
});

describe("a prompt that races /goal is counted and braked", () => {
  test.each([
    ["/goal --tokens, and a prompt right behind → continue → loop", "stuck in a loop", 2],
    ["/goal --tokens, and a prompt right behind → continue → work at great cost", "token limit", 2],
    ["an extension slows the next start → prompt → /goal → the run starts → loop", "stuck in a loop", 1],
  ])("%s", expectStop);
});

describe("a follow-up that is queued when the work stops is kept for the resume, not run", () => {
  test.each([
    ["/goal --tokens → follow-up → work at great cost", "token limit", 1],
    ["/goal --tokens → follow-up → continue at great cost", "token limit", 1],
    ["/goal --turns 1 → follow-up → continue", "turn limit", 1],
    ["/goal → follow-up → loop", "stuck in a loop", 1],
    ["/goal → follow-up → /goal pause", "paused by you", 1],
    ["/goal --tokens → complete → follow-up → /goal pause", "paused by you", 1],
    ["/goal --check → check fails → complete → follow-up → /goal pause", "paused by you", 1],
    ["/go-on-mode on → follow-up → loop", "stuck in a loop", 1],
    ["/go-on-mode on → follow-up → blocked", "blocked", 1],
  ])("%s", expectStop);

  test.each([
    "/goal --turns 1 → follow-up → continue → /goal resume",
    "/goal → follow-up → loop → /goal resume → continue",
    "/goal → follow-up → /goal pause → /goal resume → continue",
    "/goal --tokens → complete → follow-up → /goal pause → /goal resume",
  ])("%s", async (path) => {
    const { goal, requests } = await outcomeOf(path);
    expect(goal.state).toBe("running");
    expect(requests.at(-1).body).toContain("And the tax.");
  });
});

describe("a reply to a question makes no request once the budget is spent", () => {
  test.each([
    ["/goal --tokens → ask at great cost → prompt", "token limit", 1],
    ["/goal --tokens → follow-up → ask at great cost", "token limit", 1],
  ])("%s", expectStop);
});

describe("an outage is waited out", () => {
  test.each([
    "/go-on-mode on → provider overloaded → time passes → text: done",
    "prompt → /go-on-mode on → provider overloaded → time passes → text: done",
  ])("%s", async (path) => {
    const { burst, requests } = await outcomeOf(path);
    expect(burst).toMatchObject({ state: "off", nudges: 1, reason: "the work was reported complete" });
    expect(requests).toHaveLength(2);
  });

  test("but not for ever", () =>
    expectStop(`/go-on-mode on → ${Array(3).fill("provider overloaded").join(" → time passes → ")}`, "provider", 3));
});
