import { describe, expect, test } from "vitest";
import { LONG } from "../properties/runs.ts";
import { coverageOf } from "./coverage.ts";
import { crashAtEveryStep, cutCount } from "./crash.ts";
import { everyPath, generatePaths, modelAfter } from "./paths.ts";
import { replay } from "./replay.ts";
import { Stage } from "./stage.ts";
import { expectAtTheRunner, UNPRODUCIBLE } from "./unproducible.ts";

const named = (paths) => paths.map(({ moves }) => [moves.map(({ name }) => name).join(" → "), moves]);
const paths = generatePaths();
const taken = new Set();

describe("Pi does what the model predicts, and survives a crash at every entry", () => {
  test.each(named(paths))("%s", async (_name, moves) => {
    const run = await replay(moves);
    for (const id of run.taken) taken.add(id);
    await crashAtEveryStep(run.stage, run.acknowledged);
  });
});

test("a pause that could not be saved at first still holds after /reload", async () => {
  const { acknowledged } = await replay(
    modelAfter(["/goal", "wait", "the disk fills", "/goal pause", "/reload"]).moves,
  );
  expect(acknowledged.at(-1).status.goal).toMatchObject({ state: "paused", reason: "paused by you" });
});

test("a goal that takes over a run just as it starts gives the model its objective", async () => {
  const { stage } = await replay(
    modelAfter(["an extension slows the next start", "prompt", "/goal", "the run starts"]).moves,
  );
  expect(stage.requests[0].body).toContain("Mend the cart");
});

test("a goal's objective reaches the model when a mode begins while its run is starting", async () => {
  // The side answer that was held opens the run, so only the brief has the objective.
  const held = ["chat", "prompt", "promote", "escape"];
  const start = ["an extension slows the next start", "/goal --check", "/semantic on", "the run starts"];
  const { stage } = await replay(modelAfter([...held, ...start, "check fails"]).moves);
  expect(stage.requests.at(-1).body).toContain("Mend the cart");
});

test.each([
  ["the disk fills", "choose save, the path taken"],
  ["/handoff", "choose fresh"],
])("plan mode stays locked after %s → %s", async (...last) => {
  const { acknowledged } = await replay(modelAfter(["chat", "/plan", "prompt", "propose a plan", ...last]).moves);
  expect(acknowledged.at(-1).status).toMatchObject({ plan: "planning", goal: null });
});

test("steering that was typed before a pause does not release a side answer", async () => {
  const { stage } = await replay(modelAfter(["chat", "/goal", "promote", "question", "steer", "/goal pause"]).moves);
  expect(stage.requests.filter(({ kind }) => kind === "main")).toHaveLength(2);
});

if (LONG) test.each(named(everyPath()))("every edge: %s", async (_name, moves) => void (await replay(moves)));

test.each(Object.entries(UNPRODUCIBLE))("at the runner, since Pi cannot produce it: %s", async (id, entry) => {
  const stage = await Stage.open();
  await expectAtTheRunner(stage, entry);
  expect([...stage.taken]).toContain(id);
});

test("the real Pi has taken every transition, but for exactly those that it cannot produce", () => {
  const { missed, percent, lines } = coverageOf(taken);
  const headline = `Transition coverage: ${percent}%, from ${paths.length} paths and ${cutCount()} crashes`;
  // Vitest may hold back the console of a test that passes.
  process.stdout.write(`${[headline, ...lines].join("\n")}\n`);
  expect(missed.sort()).toEqual(Object.keys(UNPRODUCIBLE).sort());
});
