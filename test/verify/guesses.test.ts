import fc from "fast-check";
import { expect, test } from "vitest";
import { step } from "../../machines/orchestrator.ts";
import { chartNames, charts, initialWorld } from "../../machines/world.ts";
import { SAMPLES, sample } from "../../scripts/verify/samples.ts";
import { Table } from "../../scripts/verify/table.ts";
import { trace } from "../../scripts/verify/transitions.ts";

const tables = Object.fromEntries(chartNames.map((chart) => [chart, new Table(chart, charts[chart])]));
const summary = (known, actions) =>
  [known.index, ...actions.map(({ type, params }) => (type === "tell" ? params.type : type))].join();

/** Whole turns, repeated, drive the real counters up to their limits. */
const TURNS = Object.keys(SAMPLES.run)
  .filter((name) => /^(the model|the provider|a tool call|a report)/.test(name))
  .flatMap((name) => [[name], ["a tool call ends", name]])
  .map((names) => [
    "the deadline comes",
    "a run starts",
    "a request starts",
    "the checks have had their first run",
    ...names,
    "the proofs fail",
  ]);
const CLAIMS = Object.keys(SAMPLES.goal)
  .filter((name) => /^(the proofs|a check times)/.test(name))
  .map((name) => [
    "a run starts",
    "a request starts",
    "the checks have had their first run",
    "a tool call ends",
    "the model reports complete",
    name,
    "the review finds a gap",
  ]);
const phrase = fc.oneof(
  fc.constantFrom(...Object.keys(sample)).map((name) => [name]),
  fc
    .constantFrom(["/goal"], ["/goal resume"], ["/goal clear", "/go-on-mode on"])
    .map((names) => [...names, "the model answers"]),
  fc
    .tuple(fc.constantFrom(...TURNS, ...CLAIMS), fc.constantFrom(1, 2, 4, 21))
    .map(([names, times]) => Array(times).fill(names).flat()),
  fc.constant(Array(51).fill("a request starts")),
);

test("whatever the charts do with their real counters, they also do with guessed ones", () => {
  const taken = new Set();
  function advance(snapshot, event, chart) {
    const [next, actions, ids] = trace(snapshot, event);
    const table = tables[chart];
    // The queue's guesses rename its answers.
    const events = event.type.startsWith("aside.")
      ? Object.values(SAMPLES.aside).filter(({ type }) => type === event.type)
      : [event];
    const guessed = events.flatMap((each) => table.resultsOf(table.intern(snapshot), { ...each, at: 0 }));
    expect(
      guessed.map(({ pair }) => summary(...pair)),
      ids.join(),
    ).toContain(summary(table.intern(next), actions));
    for (const id of ids) taken.add(id);
    return [next, actions];
  }
  const skipIgnored = (snapshot, event, chart) =>
    snapshot._nodes.some(({ transitions }) => transitions.has(event.type))
      ? advance(snapshot, event, chart)
      : [snapshot, []];

  const walk = (phrases) => {
    let world = initialWorld();
    for (const name of ["Pi is ready", ...phrases.flat()])
      ({ world } = step(world, { ...sample[name], at: 0 }, skipIgnored));
  };
  for (const names of [...TURNS, ...CLAIMS]) walk([["/goal"], ...Array(4).fill(names)]);
  fc.assert(fc.property(fc.array(phrase, { minLength: 20, maxLength: 20 }), walk), { seed: 1, numRuns: 60 });

  const brakes = ["atLimit", "makesNoProgress", "blockedForGood", "repeatsItself", "alreadyReminded", "overlong"];
  brakes.push("keepsTimingOut", "refusedAlike", "stillWeakened", "rejectedForGood");
  expect(brakes.filter((guard) => ![...taken].some((id) => id.includes(`[${guard}]`)))).toEqual([]);
});
