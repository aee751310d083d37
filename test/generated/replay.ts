import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { Model } from "./model/index.ts";
import { MAX_NUDGES } from "./moves/goal.ts";
import { RETRY_SECONDS } from "./moves/replies.ts";
import { watchPromises } from "./promises.ts";
import { linesOf, Stage } from "./stage.ts";

/** Makes the moves on the real Pi, which must show the predicted scene and keep every promise after each. */
export async function replay(moves) {
  const stage = await Stage.open({ burst: { maxNudges: MAX_NUDGES }, goal: { retryDelaysSeconds: RETRY_SECONDS } });
  const keepsPromises = watchPromises(stage);
  /** After each move: what the user had been shown, and what was on disk by then. */
  const acknowledged = [];
  let model = new Model();
  let scene = await stage.scene(() => true);
  for (const move of moves) {
    const before = scene;
    model = model.after(move);
    const predicted = model.scene();
    await stage.perform(move, before);
    scene = await stage.scene((seen) => isDeepStrictEqual({ ...predicted, ...seen }, predicted));
    expect(scene, `after "${move.name}"`).toEqual(predicted);
    keepsPromises(move, before, scene);
    acknowledged.push({
      move,
      file: stage.file,
      lines: linesOf(stage.file),
      status: scene.status,
      unsaved: stage.unsaved,
    });
  }
  await stage.kill();
  return { stage, acknowledged, taken: new Set(stage.taken) };
}
