import { isGoalUnderWay } from "../../../machines/goal/status.ts";
import { CHECK, SUMMARY } from "../scene.ts";
import { examination, runChecks, seesSameFiles } from "./proofs.ts";

const checksOf = (model) => model.world.goal.context.checks;

/** What each effect sets going in Pi. The others only show something. */
export const EFFECTS = {
  // The handler waits while Pi is busy, and a run that starts meanwhile takes the turn.
  startTurn: (model, opening) => Object.assign(model, model.run ? { unsent: true } : { opening }),
  abortRun: (model) => Object.assign(model, model.run && { aborted: model.aborted ?? "ours" }),
  release: (model, { terminate }) => model.blockedIn === "goal_update" && model.finishCall(terminate),
  prepareGoal: (model) => Object.assign(model, { holdsRequest: true }),
  runProofs: (model, { ticket }) =>
    runChecks(model, checksOf(model), examination(model, { type: "proof.done", ticket })),
  reviewClaim(model, { ticket }) {
    model.reviewing = true;
    model.soon({ type: "review.requesting", ticket });
  },
  recheck(model) {
    const eventFor = examination(model, { type: "goal.checked", id: model.world.goal.context.id });
    if (seesSameFiles(model))
      model.soon(eventFor(checksOf(model).find(({ command }) => command === CHECK)?.now.outcome));
    else runChecks(model, checksOf(model), eventFor);
  },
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
  applyPatch(model, { ticket }) {
    model.edits++;
    model.soon({ type: "semantic.applied", ticket });
  },
  checkProject(model, { ticket }) {
    const checked = (outcome) => ({ type: "semantic.checked", ticket, passed: outcome === "passed" });
    runChecks(model, isGoalUnderWay(model.world) ? checksOf(model) : [], checked);
  },
  findSession: (model) => model.lost && model.soon({ type: "aside.stranded" }),
  cancel(model, { job }, event) {
    if (job === "start") model.unsent = false;
    if (job === "timer") model.timer = null;
    if (job === "proofs") Object.assign(model, { check: null, reviewing: false, holdsRequest: false });
    if (job === "semantic" && model.blockedIn) {
      if (model.dialog) model.soon({ type: "dialog.closed" });
      Object.assign(model, { dialog: null, check: null }).finishCall(event.type !== "semantic.checked");
    }
    if (job === "plan") model.dialog = null;
    if (job === { handoff: "handoff", compaction: model.run && "summary" }[model.summary]) model.summary = null;
  },
};
