import { call, report, verdict } from "../../../scripts/scripted/script.ts";
import { HEAVY, LIGHT, NOTHING_SPENT, SKIPPED_TEST } from "../scene.ts";
import { answer } from "./build.ts";

// How checks and reviews end, and what the model does to them.

function checkEnds(outcome, perform) {
  return {
    proves: outcome === "passed",
    when: ({ checking }) => checking,
    predict(model) {
      const { check } = model;
      model.check = null;
      model.send(check(outcome));
    },
    perform,
  };
}

function reviewer(reply, event, usage = LIGHT) {
  return {
    reviews: true,
    when: ({ reviewing }) => reviewing,
    predict(model) {
      const { job } = model.world.goal.context;
      model.spend(usage);
      model.send({ ...event, job });
      if (event.type !== "review.requesting") model.reviewing = false;
    },
    perform: (stage) => stage.end("review", { ...reply, usage }),
  };
}

const GAP = "The tax is missing.";

export const proofMoves = {
  "check passes": checkEnds("passed", (stage) => stage.endCheck(0)),
  "check fails": checkEnds("failed", (stage) => stage.endCheck(1)),
  "check times out": checkEnds("timed-out", (stage) => stage.timeOutCheck()),
  "skip the test": answer(call("write", { path: "cart.test.js", content: SKIPPED_TEST })),
  "add a check": answer(report("continue", "It has a check.", { nextAction: "Mend it.", checks: ["true"] })),
  "review passes": { ...reviewer(verdict(), { type: "review.done", gaps: [] }), proves: true },
  "review finds a gap": reviewer(verdict(GAP), { type: "review.done", gaps: [GAP] }),
  "review reads at great cost": reviewer(call("read", { path: "cart.txt" }), { type: "review.requesting" }, HEAVY),
  "review fails": reviewer(
    { error: "400 bad request" },
    { type: "review.failed", cause: "provider", message: "" },
    NOTHING_SPENT,
  ),
};
