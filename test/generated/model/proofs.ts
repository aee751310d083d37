import { summaryOf } from "../../../machines/goal/checks.ts";
import { CHECK } from "../scene.ts";

// What a goal's checks find in the model. A snapshot is the number of edits so far.

const ENDINGS = { passed: "passed", failed: "exited 1", "timed-out": "timed out after 10m 00s" };

const runOf = (outcome) => ({ outcome, ending: ENDINGS[outcome], tests: null, failure: "", log: "" });
/** Any other check passes at once. */
const outcomeOf = (command, outcome) => (command === CHECK ? outcome : "passed");

export function withFirstRun(check, outcome) {
  const run = runOf(outcomeOf(check.command, outcome));
  return { ...check, before: run, now: run };
}

export const seesSameFiles = (model) => model.world.goal.context.checkedOn === String(model.edits);

export function firstRuns(model) {
  const { job, checks } = model.world.goal.context;
  return (outcome) => ({
    type: "goal.prepared",
    job,
    checks: checks.filter(({ before }) => !before).map((check) => withFirstRun(check, outcome)),
    snapshot: String(model.edits),
  });
}

/** The files are looked at now, and the event follows from how the check ends. */
export function examination(model, event) {
  const { checks, baseline } = model.world.goal.context;
  const start = Number(baseline?.snapshot);
  const facts = {
    changes: baseline && { count: Math.min(1, model.edits - start), files: [] },
    weakened: model.testSkippedAt > start ? ["cart.test.js has a new skip marker"] : [],
    ...{ diff: "", edited: [], sameFiles: seesSameFiles(model), at: 0 },
  };
  const snapshot = String(model.edits);
  return (outcome) => {
    const runs = checks.map(({ command }) => ({ command, run: runOf(outcomeOf(command, outcome)) }));
    const failed = runs.filter(({ run }) => run.outcome !== "passed");
    const summary = (failed.length > 0 ? failed : runs)
      .map(({ command, run }) => summaryOf(command, run))
      .join(", and ");
    return { ...event, runs, snapshot, verdict: { passed: failed.length === 0, summary, ...facts } };
  };
}

/** The project's check waits to be told how to end. */
export function runChecks(model, checks, eventFor) {
  if (checks.some(({ command }) => command === CHECK)) model.check = eventFor;
  else model.soon(eventFor("passed"));
}
