// A scene is what can be seen from outside between two moves. The model predicts it, and the stage observes it.
//
//   requests, drafts   how many requests the main work and handoff summaries have made
//   talked, handedOff  there is a conversation; a handoff has left an older session behind
//   idle, starting     Pi is at rest; another extension is holding up the start of a run
//   asked, summary     a request of the main work, or for a summary, awaits the model
//   dialog, checking   a dialog awaits the user; the project's check is running
//   reviewing          a reviewer's request awaits the model
//   sleeping           a long timer is set
//   status, saved      `/status --json`; each chart's state in the session file

export const DISK_FULL = "ENOSPC";
/** Between our threshold and Pi's own, in the default window of 200,000. */
export const FULL_TOKENS = 175_000;
/** Another extension refuses to have this file read and ends the run, while the user withdraws what they queued. */
export const VETOED = "vetoed.txt";
/** Reading this file takes an hour. */
export const SLOW = "slow.txt";
export const HOUR_MS = 3600_000;
export const CHECK = "sh check.sh";
export const TEST = 'test("total", () => assert.equal(total(), 19.99));\n';
export const SKIPPED_TEST = TEST.replace("test(", "test.skip(");
export const LIGHT = { input: 10, output: 1 };
export const HEAVY = { input: 30_000, output: 1 };
export const NOTHING_SPENT = { input: 0, output: 0 };
export const SUMMARY = { text: "Work went on.", usage: LIGHT };

/** `/status --json` with each reason cut before its particulars, such as a path or an amount. */
export function gist({ goal, burst, plan, queue, semantic }) {
  const brief = (part) => part && { ...part, reason: part.reason?.split(/[(:/]/)[0] ?? null };
  const { state, reason, objective, turn, limit, verified, reviewed } = brief(goal) ?? {};
  return {
    goal: goal && { state, reason, objective, turn, limit, verified, reviewed },
    burst: brief(burst),
    plan: plan.state,
    queue: queue.waiting,
    semantic: semantic.state,
  };
}

export const statesOf = (record) =>
  Object.fromEntries(Object.entries(record).map(([name, { state }]) => [name, state]));

export const isUnderWay = ({ goal }) => ["running", "waiting", "needs-you"].includes(goal?.state);
export const isUnfinished = ({ goal }) => goal !== null && !["complete", "handed-off"].includes(goal.state);
export const isHandingOff = ({ saved }) => Boolean(saved?.handoff.startsWith("underWay"));
/** A goal or burst sleeps until a deadline. A run that is starting has a timer too. */
export const awaitsDeadline = ({ sleeping, status: { goal, burst } }) =>
  sleeping && (goal?.state === "waiting" || (burst.state === "on" && burst.reason !== null));
export const isUnlocked = (scene) => scene.status.plan === "off" && !isHandingOff(scene);

/** Something is under way that will move the work on, or the user is being asked. */
export const isWaiting = (scene) =>
  ["asked", "starting", "summary", "dialog", "checking", "reviewing", "sleeping"].some((key) => scene[key]);
