import { call, say } from "../../../scripts/scripted/script.ts";
import { answer, series } from "./build.ts";

// The user talks, and the model answers in words.

export const prompt = {
  asks: true,
  when: ({ idle, sleeping, status }) => idle && (!sleeping || status.goal?.state === "waiting"),
  predict: (model) => Object.assign(model, { opening: { typed: "Use euros." } }),
  perform: (stage) => stage.say("Use euros."),
};
const text = answer(say("I looked at it."));

export const question = call("question", { question: "Which currency?", options: [{ label: "Euro" }] });

export const QUEUED = "And the tax.";

function queue(how) {
  return {
    asks: true,
    when: ({ asked, checking, dialog }) => asked || checking || dialog === "question",
    predict(model) {
      model.sure &&= model.queued === 0;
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
  escape: {
    stops: true,
    when: ({ idle, starting }) => !idle && !starting,
    predict: (model) => (model.run ? Object.assign(model, { aborted: "escape" }) : model.summarized("cancelled")),
    perform: (stage) => stage.pi.session.abort(),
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
