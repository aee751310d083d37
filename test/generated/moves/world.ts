import { awaitsDeadline, HOUR_MS, isUnlocked } from "../scene.ts";
import { goalStart, OBJECTIVE } from "./goal.ts";

// The clock, the disk and other extensions.

export const worldMoves = {
  "time passes": {
    when: awaitsDeadline,
    predict(model) {
      const job = model.timer;
      model.timer = null;
      model.send({ type: "timer.fired", job });
    },
    perform: (stage) => stage.passTime(2 * HOUR_MS),
  },
  "the disk fills": {
    when: ({ talked }) => talked,
    predict: (model) => Object.assign(model, { diskFull: true }),
    perform: (stage) => stage.fillDisk(),
  },
  "turn goal_update off": {
    when: ({ asked }) => asked,
    predict: (model) => Object.assign(model, { canReport: false }),
    perform: ({ pi: { session } }) =>
      session.setActiveToolsByName(session.getActiveToolNames().filter((name) => name !== "goal_update")),
    changesTools: true,
  },
  "an extension slows the next start": {
    when: ({ starting }) => !starting,
    predict: (model) => Object.assign(model, { slowStart: true }),
    perform: (stage) => Object.assign(stage, { slowStart: true }),
  },
  "the run starts": {
    when: ({ starting }) => starting,
    predict: (model) => model.begin(),
    perform: (stage) => Object.assign(stage, { slowStart: false }).end("start"),
  },
  "/goal, swallowed by an extension": {
    asks: true,
    when: (scene) => scene.idle && !scene.sleeping && !scene.summary && isUnlocked(scene) && scene.status.queue === 0,
    predict(model) {
      model.send(goalStart());
      model.opening = null;
      model.answerJob("run", { type: "run.unstarted", failure: { kind: "lasting", message: "", delaysMs: [] } });
    },
    async perform(stage) {
      stage.inputBecomes = { action: "handled" };
      await stage.pi.type(`/goal ${OBJECTIVE}`);
      await stage.scene(() => true);
      stage.inputBecomes = undefined;
      stage.passTime(HOUR_MS);
    },
  },
};
