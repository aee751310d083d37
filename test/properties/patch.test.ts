import fc from "fast-check";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../persistence/journal.ts";
import { applyPatch, diff } from "../../persistence/patch.ts";
import { applyEntry, blankRecord, restore } from "../../persistence/restore.ts";
import { runs } from "./runs.ts";

const onDisk = (value) => JSON.parse(JSON.stringify(value));
const key = fc.constantFrom(
  "a",
  "b",
  "0",
  "1",
  "",
  "src/cart.ts",
  "a.b",
  "length",
  "constructor",
  "toString",
  "__proto__",
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1.5, "", "text"),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie("value")), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

test("the patches of any series of states lead to each of them, and are left as they were", () => {
  const property = fc.property(fc.array(value, { minLength: 2, maxLength: 6 }), (values) => {
    const states = values.map((chart) => ({ chart }));
    const patches = states.slice(1).map((state, index) => onDisk(diff(states[index], state)));
    const written = JSON.stringify(patches);
    const restored = onDisk(states[0]);
    for (const [index, patch] of patches.entries()) {
      applyPatch(restored, patch);
      expect(JSON.stringify(diff(restored, states[index + 1]))).toBe("{}");
      expect(restored).toEqual(states[index + 1]);
    }
    expect(JSON.stringify(patches)).toBe(written);
  });
  fc.assert(property, runs(2000));
});

test("what has not changed is not written again", () => {
  const property = fc.property(value, value, value, (kept, before, after) => {
    const patch = diff({ kept, changed: before }, onDisk({ kept, changed: after }));
    expect(Object.keys(patch).filter((path) => !path.startsWith("changed"))).toEqual([]);
  });
  fc.assert(property, runs(500));
});

test("no path reaches a prototype", () => {
  const path = fc.array(fc.oneof(key, fc.constantFrom("goal", "notes", "prototype")), { minLength: 1, maxLength: 4 });
  const property = fc.property(path, (keys) => {
    const record = blankRecord();
    try {
      applyEntry(record, {
        v: FORMAT_VERSION,
        set: { [keys.join(".")]: { spoilt: true }, [`${keys.join(".")}.spoilt`]: true },
      });
    } catch {}
    expect([
      {}.spoilt,
      [].spoilt,
      Object.spoilt,
      record.spoilt,
      record.goal.notes?.spoilt && keys[1] !== "notes",
    ]).not.toContain(true);
  });
  fc.assert(property, runs(500));
});

test.each([1, FORMAT_VERSION])(
  "after format %i any entry at all is read or reported, and no goal is lost in silence",
  (v) => {
    const path = fc.constantFrom(
      ...["goal", "goal.state", "goal.used", "goal.used.turns", "goal.notes.0", "goal.notes.5", "goal.notes.length"],
      ...["plan", "plan.state", "burst.state", "aside.promotions.0", "nothing", "nothing.at.all"],
    );
    const state = fc.constantFrom(
      "",
      ".",
      "unfinished",
      "unfinished.gone",
      "unfinished.paused.more",
      "constructor",
      "#paused",
      "on",
    );
    const set = fc.dictionary(path, fc.oneof(value, state), { maxKeys: 2 });
    const data = fc.oneof(
      value,
      fc.record({ v: fc.constantFrom(v, v, v, v + 1, v - 1, `${v}`), set: fc.oneof(set, value) }),
    );
    const property = fc.property(data, (spoilt) => {
      const base = { v, base: "session", set: { "goal.state": "unfinished.paused", "goal.objective": "Work" } };
      const entries = [base, spoilt].map((data, at) => ({
        type: "custom",
        customType: "statecraft",
        id: `${at + 1}`,
        parentId: at ? `${at}` : null,
        data,
      }));
      const { world, damage } = restore({
        getLeafId: () => "2",
        getEntry: (id) => entries[id - 1],
        getEntries: () => entries,
      });
      expect(world.goal.context.objective).toBe("Work");
      expect(world.goal.matches("unfinished")).toBe(true);
      expect(world.goal.context.notes.filter(Boolean)).toHaveLength(world.goal.context.notes.length);
      if (spoilt?.v !== v) expect(damage).not.toBeNull();
    });
    fc.assert(property, { ...runs(1000), examples: [[{ v, set: { "goal.state": "constructor" } }]] });
  },
);
