import { expect, test } from "vitest";
import { NO_GOAL } from "../../machines/goal/context.ts";
import { step } from "../../machines/orchestrator.ts";
import { initialWorld } from "../../machines/world.ts";
import { listTransitions, trace } from "../../scripts/verify/transitions.ts";

test("no two transitions share an id", () => {
  const ids = listTransitions().map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

test("a traced step has the same effects, and names eventless transitions too", () => {
  const spec = { ...NO_GOAL, limits: { ...NO_GOAL.limits, turns: 0 } };
  const event = { type: "goal.start", spec, at: 0 };
  const taken = [];
  const traced = step(initialWorld(), event, (snapshot, heard) => {
    const [next, actions, ids] = trace(snapshot, heard);
    taken.push(...ids);
    return [next, actions];
  });
  expect(traced.effects).toEqual(step(initialWorld(), event).effects);
  expect(taken.slice(0, 2)).toEqual(["goal: goal.start", "goal.unfinished.active.starting: always [atLimit]"]);
  expect(listTransitions().map(({ id }) => id)).toEqual(expect.arrayContaining(taken));
});
