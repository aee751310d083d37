import { rmSync } from "node:fs";
import { vi } from "vitest";
import { until } from "../stage.ts";
import { prompt } from "./conversation.ts";

function restart(autoResume) {
  return {
    asks: autoResume,
    stops: !autoResume,
    when: ({ talked }) => talked,
    predict: (model) =>
      Object.assign(model, { autoResume, slowStart: false, diskFull: false, canReport: true }).open("restart"),
    perform: async (stage) => stage.start({ sessionFile: await stage.kill(), autoResume }),
  };
}

function goBack(lost) {
  return {
    stops: true,
    rewinds: true,
    when: ({ handedOff }) => handedOff,
    predict(model) {
      const { saved, messages } = model.left;
      Object.assign(model, { messages, lost, left: null, autoResume: false, slowStart: false, diskFull: false });
      model.open("restart", { saved, targetMissing: lost });
    },
    async perform(stage) {
      const sessionFile = stage.pi.session.sessionManager.getHeader().parentSession;
      const file = await stage.kill();
      if (lost) rmSync(file);
      await stage.start({ sessionFile });
    },
  };
}

export const restartMoves = {
  restart: restart(false),
  "restart with autoResume": restart(true),
  "restart with a prompt": {
    ...restart(false),
    asks: true,
    stops: false,
    predict(model) {
      restart(false).predict(model);
      Object.assign(model, { opening: { typed: "Use euros." } }).begin();
    },
    async perform(stage) {
      const sessionFile = await stage.kill();
      // The prompt on a command line comes before any timer of the start-up has run.
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
      try {
        await stage.start({ sessionFile });
        await prompt.perform(stage);
        await until(() => stage.holding("main", "compaction").length > 0);
        vi.advanceTimersByTime(1);
      } finally {
        vi.useRealTimers();
      }
    },
  },
  "/reload": {
    when: ({ idle }) => idle,
    predict: (model) => model.open("reload", { saved: model.diskFull ? model.saved : model.world }),
    perform: (stage) => stage.pi.session.reload(),
  },
  "go back to the old session": goBack(false),
  "go back, the new session lost": goBack(true),
};
