import { call, say } from "../../../scripts/scripted/script.ts";
import { awaitsDeadline } from "../scene.ts";
import { until } from "../stage.ts";
import { answer, series } from "./build.ts";

// The user talks, and the model answers in words.

const [TYPED, QUEUED] = ["Use euros.", "And the tax."];
export const isUsers = (text) => text === TYPED || text === QUEUED;

export const prompt = {
  asks: true,
  when: (scene) => scene.idle && (!scene.sleeping || awaitsDeadline(scene)),
  predict: (model) => Object.assign(model, { opening: { typed: TYPED } }),
  perform: (stage) => stage.say(TYPED),
};
const text = answer(say("I looked at it."));

export const question = call("question", { question: "Which currency?", options: [{ label: "Euro" }] });

function queue(how) {
  return {
    asks: true,
    when: ({ asked, checking, reviewing, idle, dialog }) =>
      asked || (checking && !idle) || reviewing || dialog === "question",
    predict(model) {
      model.sure &&= model.queued === 0 && model.run !== "preparing";
      Object.assign(model, { queued: 1, steers: how === "steer" });
    },
    perform: (stage) => stage.pi.type(QUEUED, how),
  };
}

export const conversationMoves = {
  prompt,
  chat: series([prompt, text], (stage) => stage.holding("main", "start", "compaction").length > 0, { asks: true }),
  "follow-up": queue("followUp"),
  steer: queue("steer"),
  "withdraw the queued message": {
    when: ({ dialog }) => dialog === "question",
    predict: (model) => Object.assign(model, { queued: 0 }),
    perform: (stage) => stage.pi.session.clearQueue(),
  },
  escape: {
    stops: true,
    when: ({ idle, starting }) => !idle && !starting,
    predict: (model) => (model.run ? Object.assign(model, { aborted: "escape" }) : model.summarized("cancelled")),
    async perform(stage) {
      let ended = false;
      void stage.pi.session.abort().finally(() => (ended = true));
      // An abort outlasts another extension that holds up the run's start.
      await until(() => ended || stage.holding("start").length > 0);
    },
  },
  text,
  "text: done": answer(say("Everything is done.")),
  "text: question": answer(say("Which currency should I use?")),
  question: answer(question),
  "answer the question": {
    when: ({ dialog }) => dialog === "question",
    predict(model) {
      model.dialog = null;
      model.send({ type: "dialog.closed" });
      model.finishCall(false);
    },
    perform: (stage) => stage.end("dialog", stage.holding("dialog")[0].choices[0]),
  },
};
