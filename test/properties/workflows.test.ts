import fc from "fast-check";
import { expect, test } from "vitest";
import { watchPromises } from "../generated/promises.ts";
import { isWaiting } from "../generated/scene.ts";
import { Stage } from "../generated/stage.ts";
import { moves } from "./moves.ts";
import { LONG, runs } from "./runs.ts";

const IN_FLIGHT =
  /active|rechecking|underWay|summarizing|external|interrupting|resuming|ready|delivering|proposed|acting|on\.(starting|turn|waiting)/;
const NOTHING_HELD = {
  asked: false,
  summary: null,
  dialog: null,
  checking: false,
  reviewing: false,
  starting: false,
  sleeping: false,
};

/** Pi has nothing left to do until someone acts. With no model to predict the scene, the saved states tell. */
function isSettled(scene, { unsaved }) {
  const states = Object.values(scene.saved ?? {}).join();
  // A stopped check takes a moment to die, and a run that is starting has a timer too.
  const checking = scene.checking && (/verifying|preparing/.test(states) ? !scene.idle : states.includes("rechecking"));
  const sleeping = scene.sleeping && (unsaved || states.includes("waiting")) && scene.idle;
  if (isWaiting({ ...scene, checking, sleeping })) return true;
  return scene.idle && !isWaiting(scene) && (unsaved || !IN_FLIGHT.test(states));
}

/** A pick chooses among the moves that can be made by then, so no sequence is wasted. */
const pick = fc.noBias(fc.record({ awaited: fc.boolean(), which: fc.nat(9999), patient: fc.nat(6) }));

function choose(scene, { awaited, which, patient }) {
  const possible = moves.filter((move) => move.when(scene) && (!move.long || patient === 6));
  // Half of the time Pi gets what it is waiting for, or no workflow would get far.
  const expected = possible.filter((move) => !move.when({ ...scene, ...NOTHING_HELD }));
  const among = awaited && expected.length > 0 ? expected : possible;
  return among[which % among.length];
}

async function play(picks) {
  const stage = await Stage.open();
  const keepsPromises = watchPromises(stage);
  const made = [];
  try {
    let scene = await stage.scene(() => true);
    for (const next of picks) {
      const [before, move] = [scene, choose(scene, next)];
      made.push(move.name);
      await stage.perform(move, before);
      scene = await stage.scene((seen) => isSettled(seen, stage));
      expect(isSettled(scene, stage), `Pi has not stalled in ${JSON.stringify(scene)}`).toBe(true);
      keepsPromises(move, before, scene);
      expect(stage.pi.errors.splice(0)).toEqual([]);
    }
  } catch (error) {
    throw new Error(`After ${made.join(" → ")}`, { cause: error });
  } finally {
    await stage.close();
  }
}

test("any mix of workflows, at the real limits, keeps every promise", () =>
  // Shrinking a stall takes minutes.
  fc.assert(fc.asyncProperty(fc.array(pick, { maxLength: 60, size: "max" }), play), {
    ...runs(20),
    endOnFailure: !LONG,
  }));
