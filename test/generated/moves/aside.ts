import { isWaiting } from "../scene.ts";
import { until } from "../stage.ts";
import { always } from "./build.ts";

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

export const asideMoves = {
  promote,
  "promote, rewritten by an extension": {
    ...promote,
    when: (scene) => scene.idle && !isWaiting(scene) && scene.status.queue === 0,
    predict(model) {
      promote.predict(model);
      model.opening = { typed: "Rewritten." };
    },
    async perform(stage) {
      stage.inputBecomes = { action: "transform", text: "Rewritten." };
      await promote.perform(stage);
      await until(
        () =>
          stage.holding("main", "start", "compaction").length > 0 ||
          stage.unsaved ||
          stage.look().saved?.aside.includes("held"),
      );
      stage.inputBecomes = undefined;
    },
  },
};
