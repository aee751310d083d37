import { isWaiting } from "../scene.ts";
import { until } from "../stage.ts";
import { always } from "./build.ts";
import { prompt } from "./conversation.ts";

const promote = {
  asks: true,
  when: always,
  predict(model) {
    const id = `answer-${++model.promotions}`;
    model.send({ type: "aside.promote", id, title: "How?", text: `promoted ${id}` });
  },
  async perform(stage) {
    const seen = stage.pi.notices.length;
    await stage.pi.type("/side How?");
    await until(() => stage.pi.notices.slice(seen).some(({ text }) => text === stage.ready.side.text));
    await stage.pi.type("/side promote");
  },
};

/** Another extension's `input` hook meets the answer on its way to Pi. */
async function promoteThrough(stage, result) {
  stage.inputBecomes = result;
  await promote.perform(stage);
  await until(() => !stage.inputBecomes || stage.unsaved || stage.look().saved?.aside.includes("held"));
  stage.inputBecomes = undefined;
}

const goesAtOnce = (scene) => scene.idle && !isWaiting(scene) && scene.status.queue === 0;

export const asideMoves = {
  promote,
  "promote, rewritten by an extension": {
    asks: true,
    when: goesAtOnce,
    predict(model) {
      promote.predict(model);
      model.opening = { ...model.opening, typed: "Rewritten." };
    },
    perform: (stage) => promoteThrough(stage, { action: "transform", text: "Rewritten." }),
  },
  "promote, swallowed by an extension, and prompt": {
    asks: true,
    when: goesAtOnce,
    predict(model) {
      promote.predict(model);
      prompt.predict(model);
    },
    async perform(stage) {
      await promoteThrough(stage, { action: "handled" });
      await prompt.perform(stage);
    },
  },
};
