import { anyHas } from "../../../machines/world.ts";
import { call, together } from "../../../scripts/scripted/script.ts";
import { HEAVY, isHandingOff, NOTHING_SPENT, SUMMARY, VETOED } from "../scene.ts";
import { until } from "../stage.ts";
import { answer, command } from "./build.ts";
import { prompt } from "./conversation.ts";
import { carryOn, complete } from "./replies.ts";

// Compactions and handoffs.

function summary(reply, how) {
  return {
    when: (scene) => scene.summary !== null,
    predict: (model) => model.summarized(how, reply.usage),
    async perform(stage, { summary }) {
      stage.end(summary, reply);
      if (summary === "handoff") return;
      // Pi makes a second request when it cuts inside a turn.
      stage.ready.compaction = { ...reply, usage: NOTHING_SPENT };
      await until(() => !stage.pi.session.isCompacting);
      stage.ready.compaction = undefined;
    },
  };
}
const summaryArrives = summary(SUMMARY, "compacted");

const compact = {
  when: ({ talked, summary, starting }) => talked && !summary && !starting,
  predict: (model) => (model.run ? Object.assign(model, { aborted: "compact" }) : model.compact()),
  async perform(stage) {
    let ended = false;
    void stage.pi.session
      .compact()
      .catch(() => {})
      .finally(() => (ended = true));
    await until(() => ended || stage.holding("compaction").length > 0);
  },
};

/** The user types /compact while another extension holds up the end of the run. */
function compactAfter(last) {
  return {
    when: last.when,
    predict(model, scene) {
      last.predict(model, scene);
      while (model.calls.length > 0) model.nextCall();
      while (model.inbox.length > 0) model.receive();
      model.sure &&= model.terminates && !model.blockedIn && !model.queued;
      model.aborted = "compact";
    },
    async perform(stage, scene) {
      stage.slowEnd = true;
      last.perform(stage, scene);
      await until(() => stage.holding("end", "main", "compaction", "review").length > 0 || stage.isChecking());
      const compacting = compact.perform(stage);
      Object.assign(stage, { slowEnd: false }).end("end");
      await compacting;
    },
  };
}

export const summaryMoves = {
  "/handoff": {
    when: (scene) => scene.talked && !isHandingOff(scene),
    // It is refused if it would abort a run with a message queued.
    predict: (model) =>
      (model.queued && anyHas(model.world, "in-turn")) || model.send({ type: "handoff.start", focus: "", by: "user" }),
    perform: (stage) => stage.pi.type("/handoff"),
  },
  "/handoff cancel": command("/handoff cancel", { type: "handoff.cancelled" }, isHandingOff, { stops: true }),
  "/compact": compact,
  "complete, and /compact as the run ends": compactAfter(complete),
  "continue, the follow-up withdrawn, and /compact": compactAfter(
    answer((scene) => together(carryOn(scene), call("read", { path: VETOED }))),
  ),
  "prompt typed during /compact": {
    asks: true,
    when: ({ summary, saved }) => summary === "compaction" && /external|interrupting/.test(saved.compaction),
    predict(model) {
      model.summarized("compacted");
      Object.assign(model, { opening: { typed: "Use euros." }, sure: model.sure && !model.slowStart }).begin();
    },
    async perform(stage, scene) {
      stage.typingAhead = true;
      await summaryArrives.perform(stage, scene);
      stage.typingAhead = false;
      await prompt.perform(stage);
      // A brake may stop the run before its first request.
      await until(() => stage.holding("main", "start").length > 0 || stage.pi.session.isIdle);
      stage.end("pause");
    },
  },
  "summary arrives": summaryArrives,
  "summary arrives at great cost": summary({ ...SUMMARY, usage: HEAVY }, "compacted"),
  "summary fails": summary({ error: "400 no", usage: NOTHING_SPENT }, "failed"),
};
