import { isGoalUnderWay } from "../../../machines/admission.ts";
import { SUMMARY } from "../scene.ts";

/** What each effect sets going in Pi. The others only show something. */
export const EFFECTS = {
  // The handler waits while Pi is busy, and a run that starts meanwhile takes the turn.
  startTurn: (model, opening) => Object.assign(model, model.run ? { unsent: true } : { opening }),
  abortRun: (model) => Object.assign(model, model.run && { aborted: model.aborted ?? "ours" }),
  release: (model, { terminate }) => model.blockedIn === "goal_update" && model.finishCall(terminate),
  runProofs: (model, { ticket }) => Object.assign(model, { check: { type: "proof.done", ticket } }),
  setTimer: (model, { until }) => Object.assign(model, { timer: until }),
  summarize: (model) => Object.assign(model, { summary: "compaction" }),
  draftHandoff(model) {
    const { draft } = model.world.handoff.context;
    if (draft?.basis === String(model.messages)) model.soon({ type: "handoff.drafted", ...draft });
    else Object.assign(model, { summary: "handoff", drafts: model.drafts + 1 });
  },
  reviewHandoff: (model) => model.soon({ type: "handoff.approved", document: SUMMARY.text, paused: false }),
  openSession: (model) => Object.assign(model, { leaving: model.world }),
  reviewPlan: (model, { ticket }) => Object.assign(model, { dialog: { kind: "plan", ticket } }),
  answerPlan: (model, { goOn }) => model.blockedIn === "create_plan" && model.finishCall(!goOn),
  reviewPatch(model, { summary }) {
    model.dialog = { kind: "patch" };
    model.soon({ type: "dialog.opened", question: `Apply the patch? ${summary}` });
  },
  applyPatch: (model, { ticket }) => model.soon({ type: "semantic.applied", ticket }),
  checkProject(model, { ticket }) {
    const checked = { type: "semantic.checked", ticket, passed: true };
    if (isGoalUnderWay(model.world) && model.world.goal.context.check) model.check = checked;
    else model.soon(checked);
  },
  findSession: (model) => model.lost && model.soon({ type: "aside.stranded" }),
  cancel(model, { job }, event) {
    if (job === "start") model.unsent = false;
    if (job === "timer") model.timer = null;
    if (job === "proofs") model.check = null;
    if (job === "semantic" && model.blockedIn) {
      if (model.dialog) model.soon({ type: "dialog.closed" });
      Object.assign(model, { dialog: null, check: null }).finishCall(event.type !== "semantic.checked");
    }
    if (job === "plan") model.dialog = null;
    if (job === { handoff: "handoff", compaction: model.run && "summary" }[model.summary]) model.summary = null;
  },
};
