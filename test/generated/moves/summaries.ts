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
      (model.queued && anyHas(model.world, "loop")) || model.send({ type: "handoff.start", focus: "", by: "user" }),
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
      // A goal's new check may hold up the run's first request, and a brake may stop the run before it.
      await until(() => stage.holding("main", "start").length > 0 || stage.isChecking() || stage.pi.session.isIdle);
      stage.end("pause");
    },
  },
  "summary arrives": summaryArrives,
  "summary arrives, and go paused": {
    when: ({ summary, saved }) => summary === "handoff" && saved.goal.includes("suspended"),
    predict: (model) => Object.assign(model, { goesPaused: true }).summarized("compacted"),
    async perform(stage, scene) {
      // Only the TUI shows the summary for review, so Pi is told that it has one until the choice is made.
      const runner = stage.pi.session.extensionRunner;
      const ui = runner.getUIContext();
      runner.setUIContext({ ...ui, custom: async () => "paused" }, "tui");
      await summaryArrives.perform(stage, scene);
      await until(() => stage.unsaved || !/drafting|reviewing/.test(stage.look().saved?.handoff));
      runner.setUIContext(ui, "rpc");
    },
  },
  "summary arrives at great cost": summary({ ...SUMMARY, usage: HEAVY }, "compacted"),
  "summary fails": summary({ error: "400 no", usage: NOTHING_SPENT }, "failed"),
};
