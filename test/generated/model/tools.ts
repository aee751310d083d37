import { flawOf } from "../../../machines/decision.ts";
import { newCheck } from "../../../machines/goal/checks.ts";
import { anyHas } from "../../../machines/world.ts";
import { HOUR_MS, SKIPPED_TEST, SLOW, VETOED } from "../scene.ts";
import { withFirstRun } from "./proofs.ts";

/** What each tool call does in the model. Any other ends at once. */
export const TOOLS = {
  goal_update(model, decision) {
    const claimed = anyHas(model.world, "in-turn");
    if (claimed && flawOf(decision)) {
      model.finishCall(false);
      model.send({ type: "report.failed", message: "flawed" });
      return;
    }
    const { goal } = model.world;
    for (const command of (goal.hasTag("in-turn") && decision.checks) || [])
      model.send({ type: "goal.checkAdded", id: goal.context.id, check: withFirstRun(newCheck(command, "model")) });
    model.send({ type: "report", decision, alone: model.reply.calls.length === 1 });
  },
  write(model, { content }) {
    const isLocked = anyHas(model.world, "planning") || anyHas(model.world, "semantic");
    const skips = content === SKIPPED_TEST;
    if (!isLocked && !(skips && model.testSkippedAt)) model.edits++;
    if (!isLocked && skips) model.testSkippedAt ||= model.edits;
    model.finishCall(false);
  },
  read(model, { path }) {
    if (path === SLOW) model.now += HOUR_MS;
    if (path === VETOED) model.queued = 0;
    model.finishCall(path === VETOED);
  },
  question(model, { question }) {
    model.dialog = { kind: "question" };
    model.send({ type: "dialog.opened", question });
  },
  semantic_intent(model, { intent }) {
    if (intent === "verify") return model.send({ type: "semantic.verify" });
    // Whether an answer has anything to save depends on what the model has been shown before.
    model.sure &&= !model.diskFull;
    model.send({ type: intent === "guess" ? "semantic.malformed" : "semantic.answered" });
    model.finishCall(false);
  },
  semantic_patch: (model, { summary }) => model.send({ type: "semantic.proposed", summary, diff: "" }),
  create_plan(model, { content }) {
    model.send({ type: "plan.proposed", draft: { content, check: null, path: "plan.md" } });
  },
};
