import { LIGHT } from "../scene.ts";
import { until } from "../stage.ts";

// What most moves are made of.

export const always = () => true;

export function command(line, event, when, more) {
  return {
    when,
    predict: (model, scene) => model.send(typeof event === "function" ? event(model, scene) : event),
    perform: (stage) => stage.pi.type(line),
    ...more,
  };
}

/** The model answers the request that is waiting. */
export function answer(reply, when = always, usage = LIGHT) {
  const replyIn = (scene) => ({ usage, ...(typeof reply === "function" ? reply(scene) : reply) });
  return {
    when: (scene) => scene.asked && when(scene),
    predict: (model, scene) => model.respond(replyIn(scene)),
    perform: (stage, scene) => stage.end("main", replyIn(scene)),
  };
}

/** Moves in a row, with no choice between them. `isReady` tells the real Pi's readiness for the next. */
export function series(moves, isReady, more) {
  return {
    when: moves[0].when,
    predict(model) {
      for (const move of moves) {
        if (move.when(model.scene())) move.predict(model, model.scene());
        model.proceed();
      }
    },
    async perform(stage, scene) {
      for (const [index, move] of moves.entries()) {
        if (index > 0) await until(() => isReady(stage));
        const now = { ...scene, ...stage.look() };
        if (move.when(now)) await move.perform(stage, now);
      }
    },
    ...more,
  };
}
