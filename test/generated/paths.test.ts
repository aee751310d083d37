import { describe, expect, test } from "vitest";
import { chartNames } from "../../machines/world.ts";
import { listTransitions } from "../../scripts/verify/transitions.ts";
import { LONG } from "../properties/runs.ts";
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
  const all = listTransitions().map(({ id }) => id);
  const share = (ids) => `${ids.filter((id) => taken.has(id)).length}/${ids.length}`;
  const missed = all.filter((id) => !taken.has(id));
  const covered = all.length - missed.filter((id) => !UNPRODUCIBLE[id]).length;
  const lines = [
    `Transition coverage: ${Math.floor((100 * covered) / all.length)}%, from ${paths.length} paths and ${cutCount()} crashes`,
    `On the real Pi: ${share(all)} (${chartNames.map((name) => `${name} ${share(all.filter((id) => id.startsWith(name)))}`).join(", ")})`,
    ...Object.entries(UNPRODUCIBLE).map(([id, { reason }]) => `At the runner: ${id}. ${reason}`),
  ];
  // Vitest may hold back the console of a test that passes.
  process.stdout.write(`${lines.join("\n")}\n`);
  expect(missed.sort()).toEqual(Object.keys(UNPRODUCIBLE).sort());
});
