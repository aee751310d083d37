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
  runProofs: (model, { job }) => runChecks(model, checksOf(model), examination(model, { type: "proof.done", job })),
  reviewClaim(model, { job }) {
    model.reviewing = true;
    model.soon({ type: "review.requesting", job });
  },
  recheck(model, { job }) {
    const eventFor = examination(model, { type: "goal.rechecked", job });
    if (seesSameFiles(model))
      model.soon(eventFor(checksOf(model).find(({ command }) => command === CHECK)?.now.outcome));
    else runChecks(model, checksOf(model), eventFor);
  },
  setTimer: (model, { job }) => Object.assign(model, { timer: job }),
  summarize: (model) => Object.assign(model, { summary: "compaction" }),
  draftHandoff(model, { job }) {
    const { draft } = model.world.handoff.context;
    if (draft?.basis === String(model.messages)) model.soon({ type: "handoff.drafted", job, ...draft });
    else Object.assign(model, { summary: "handoff", drafts: model.drafts + 1 });
  },
  reviewHandoff: (model, { job }) =>
    model.soon({ type: "handoff.approved", job, document: SUMMARY.text, paused: model.goesPaused }),
  openSession: (model, { paused }) => Object.assign(model, { leaving: model.world, goesPaused: paused }),
  reviewPlan: (model) => Object.assign(model, { dialog: { kind: "plan" } }),
  answerPlan: (model, { goOn }) => model.blockedIn === "create_plan" && model.finishCall(!goOn),
  reviewPatch(model, { summary }) {
    model.dialog = { kind: "patch" };
    model.soon({ type: "dialog.opened", question: `Apply the patch? ${summary}` });
  },
  applyPatch(model, { job }) {
    model.edits++;
    model.soon({ type: "semantic.applied", job });
  },
  checkProject(model, { job }) {
    const checked = (outcome) => ({ type: "semantic.checked", job, passed: outcome === "passed" });
    runChecks(model, isGoalUnderWay(model.world) ? checksOf(model) : [], checked);
  },
  findSession: (model) => model.lost && model.soon({ type: "aside.stranded" }),
  cancel: (model, { job }, event) => CANCELLATIONS[job.split(":")[0]](model, event),
};

/** What ends with each chart's job. A chart has one job at a time. */
const CANCELLATIONS = {
  run: (model) => Object.assign(model, { unsent: false }),
  goal: (model) => Object.assign(model, { timer: null, check: null, reviewing: false, holdsRequest: false }),
  burst: (model) => Object.assign(model, { timer: null }),
  plan: (model) => Object.assign(model, { dialog: null }),
  handoff: (model) => model.summary === "handoff" && Object.assign(model, { summary: null }),
  compaction: (model) => model.summary === "compaction" && model.run && Object.assign(model, { summary: null }),
  semantic(model, event) {
    // One call lasts through the review, the writing and the check.
    if (!model.blockedIn || model.world.semantic.matches({ on: "acting" })) return;
    if (model.dialog) model.soon({ type: "dialog.closed" });
    Object.assign(model, { dialog: null, check: null }).finishCall(event.type !== "semantic.checked");
  },
};
