import type { Boundary } from "../../machines/compaction/chart.ts";
import type { Decision } from "../../machines/decision.ts";
import type { Failure, RestoreCause } from "../../machines/events.ts";
import { type Check, type CheckRun, type Examination, newCheck, type Verdict } from "../../machines/goal/checks.ts";
import { type GoalSpec, NO_GOAL, type Terms } from "../../machines/goal/context.ts";
import { type ChartName, chartNames, charts, type Unstamped } from "../../machines/world.ts";

// One event of each kind that reaches the charts from outside. Ids agree, so a result fits the job before it.

/** The id of whatever is current. */
export const ID = "current";
/** The clock stands at 0 and events have no serial, so all of a chart's jobs get this id. */
export const jobOf = (chart: string): string => `${chart}:0.0`;
/** Every sample wait ends here, counted from an event at 0. */
export const DEADLINE = 1000;

const COMMAND = "npm test";
const runOf = (outcome: CheckRun["outcome"]): CheckRun => ({
  outcome,
  ending: outcome,
  tests: null,
  failure: "",
  log: "",
});
const checks = [newCheck(COMMAND, "option")];
/** After its first run. */
export const CHECK: Check = { ...newCheck(COMMAND, "option"), before: runOf("failed"), now: runOf("failed") };
export const WEAKENING = "cart.test.js was deleted";
const terms: Terms = {
  objective: "Fix the cart total",
  documents: [],
  checks,
  checksAreTheAsk: true,
  unbound: [],
  file: null,
};
const { limits, plan, fresh, review, testsMayChange } = NO_GOAL;
const spec: GoalSpec = { ...terms, id: ID, limits, plan, fresh, review, testsMayChange };
const draft = { content: "1. Fix the cart total", check: null, path: ".pi/plans/cart.md" };
const lasting: Failure = { kind: "lasting", message: "401 bad key", delaysMs: [] };
const transient: Failure = { kind: "transient", message: "503 overloaded", delaysMs: [DEADLINE] };

export const DECISIONS = {
  continue: { status: "continue", evidence: "One test fails.", nextAction: "Fix it." },
  complete: { status: "complete", evidence: "All tests pass." },
  blocked: { status: "blocked", evidence: "No database.", blockerKey: "database" },
  ask: { status: "ask", evidence: "Round half up?" },
  wait: { status: "wait", evidence: "CI is running.", waitSeconds: DEADLINE / 1000 },
} as const satisfies Record<string, Decision>;

export function found(outcome: CheckRun["outcome"], more: Partial<Verdict> = {}): Examination {
  const changes = { count: 1, files: [{ path: "cart.js", added: 1, deleted: 1 }] };
  const facts = { changes, weakened: [], diff: "", edited: [], sameFiles: false, at: 0, ...more };
  return {
    verdict: { passed: outcome === "passed", summary: `${COMMAND} ${outcome}`, ...facts },
    runs: [{ command: COMMAND, run: runOf(outcome) }],
    snapshot: null,
  };
}

const claim = (...facts: Parameters<typeof found>) =>
  ({ type: "proof.done", job: jobOf("goal"), ...found(...facts) }) as const;
const midRun: Boundary = { goesOn: true, wantsHandoff: false, othersCompact: false, hasOlderPart: true };
const boundary = (facts: Partial<Boundary>) =>
  ({ type: "compaction.boundary", job: jobOf("compaction"), ...midRun, ...facts }) as const;
const report = (status: Decision["status"]) => ({ type: "report", decision: DECISIONS[status], alone: true }) as const;
const answer = (text: string) => ({ type: "run.settled", outcome: { how: "completed", text } }) as const;
const restored = (cause: RestoreCause, autoResume = false, targetMissing = false) =>
  ({ type: "restored", cause, autoResume, targetMissing }) as const;

/** By the chart that each concerns most, and then by what it stands for. */
const WRITTEN = {
  run: {
    "Pi is ready": { type: "pi.ready" },
    "a run starts": { type: "run.started" },
    "the run never starts": { type: "run.unstarted", job: jobOf("run"), failure: lasting },
    "a request starts": { type: "request.starting", canReport: true },
    "a request starts without the report tool": { type: "request.starting", canReport: false },
    "the user's message arrives": { type: "user.message", text: "Use integers." },
    "a queued message arrives after the abort": { type: "user.message", text: "Use integers.", late: true },
    "tokens are spent": { type: "usage.spent", tokens: 1, cost: 1, answered: true },
    "a failed request is billed": { type: "usage.spent", tokens: 1, cost: 1, answered: false },
    "a tool call ends": { type: "tool.done", name: "read", fingerprint: ID, ran: true, quick: true },
    "a dialog opens": { type: "dialog.opened", question: "Allow this?" },
    "the dialog closes": { type: "dialog.closed" },
    "the model reports continue": report("continue"),
    "the model reports complete": report("complete"),
    "the model reports blocked": report("blocked"),
    "the model reports ask": report("ask"),
    "the model reports wait": report("wait"),
    "a report is malformed": { type: "report.failed", message: "evidence must not be blank" },
    "the model answers": answer("I changed the parser."),
    "the model says it is done": answer("All done."),
    "the model asks a question": answer("Should I use Postgres or SQLite?"),
    "the provider fails for now": { type: "run.settled", outcome: { how: "failed", failure: transient } },
    "the provider fails for good": { type: "run.settled", outcome: { how: "failed", failure: lasting } },
    "Esc aborts the run": { type: "run.settled", outcome: { how: "aborted" } },
    "/compact aborts the run": { type: "run.settled", outcome: { how: "compacting" } },
    "a tool ends the run": { type: "run.orphaned" },
    Esc: { type: "user.escaped" },
    "an effect throws": { type: "fault", message: "an effect threw" },
    restart: restored("restart"),
    "restart with autoResume": restored("restart", true),
    "restart without the handoff's session": restored("restart", true, true),
    "/reload": restored("reload"),
    "/tree": restored("tree"),
    "/fork with autoResume": restored("fork", true),
    "restart on a damaged file with autoResume": restored("damaged", true),
    "the handoff's session opens": restored("handoff"),
  },
  goal: {
    "/goal": { type: "goal.start", spec },
    "/goal pause": { type: "goal.pause" },
    "/goal resume": { type: "goal.resume", limits: {} },
    "/goal resume --check": { type: "goal.resume", limits: {}, changes: { checks } },
    "/goal resume --tests-may-change": { type: "goal.resume", limits: {}, changes: { testsMayChange: true } },
    "/goal edit": { type: "goal.edit", terms },
    "/goal done": { type: "goal.close" },
    "/goal clear": { type: "goal.clear" },
    "/goal check ends": { type: "goal.checked", id: ID, ...found("passed") },
    "the checks of a pause end": { type: "goal.rechecked", job: jobOf("goal"), ...found("passed") },
    "the checks have had their first run": {
      type: "goal.prepared",
      job: jobOf("goal"),
      checks: [CHECK],
      snapshot: null,
    },
    "the model adds a check": { type: "goal.checkAdded", id: ID, check: { ...CHECK, source: "model" } },
    "the proofs pass": claim("passed"),
    "the proofs pass on edited tests": claim("passed", { edited: ["cart.test.js"] }),
    "the proofs pass without a test": claim("passed", { weakened: [WEAKENING] }),
    "the proofs pass with no edit": claim("passed", { sameFiles: true }),
    "the proofs fail": claim("failed", { sameFiles: true }),
    "a check times out": claim("timed-out"),
    "the reviewer makes a request": { type: "review.requesting", job: jobOf("goal") },
    "the review passes": { type: "review.done", job: jobOf("goal"), gaps: [] },
    "the review finds a gap": { type: "review.done", job: jobOf("goal"), gaps: ["Tax is not rounded."] },
    "the review fails": { type: "review.failed", job: jobOf("goal"), cause: "no-verdict", message: "no answer" },
    "the deadline comes": { type: "timer.fired", job: jobOf("goal") },
  },
  burst: {
    "/go-on-mode on": { type: "burst.start", id: ID, limit: 15 },
    "/go-on-mode off": { type: "burst.stop" },
    "the burst's deadline comes": { type: "timer.fired", job: jobOf("burst") },
  },
  compaction: {
    "the context is full": { type: "context.measured", filled: 1 },
    "the context has room": { type: "context.measured", filled: 0.5 },
    "the boundary allows a summary": boundary({}),
    "the boundary calls for a handoff": boundary({ wantsHandoff: true }),
    "the boundary is skipped": boundary({ goesOn: false }),
    "our summary is written": { type: "summary.ended", job: jobOf("compaction"), how: "compacted" },
    "our summary fails": { type: "summary.ended", job: jobOf("compaction"), how: "failed" },
    "Pi starts to compact": { type: "compaction.started" },
    "Pi has compacted": { type: "compaction.ended", how: "compacted" },
    "Pi's compaction fails": { type: "compaction.ended", how: "failed" },
    "Esc cancels Pi's compaction": { type: "compaction.ended", how: "cancelled" },
  },
  handoff: {
    "/handoff": { type: "handoff.start", focus: "", by: "user" },
    "the document is drafted": { type: "handoff.drafted", job: jobOf("handoff"), document: "# Handoff", basis: ID },
    "the user approves the document": {
      type: "handoff.approved",
      job: jobOf("handoff"),
      document: "# Handoff",
      paused: false,
    },
    "the user cancels the handoff": { type: "handoff.cancelled" },
    "the handoff fails": { type: "handoff.failed", job: jobOf("handoff"), message: "The summary was blank." },
    "the old session closes": { type: "handoff.opened", target: "next.jsonl" },
    "the new session is ready": { type: "handoff.arrived" },
    "the new session lacks the model": { type: "handoff.abandoned", message: "No such model.", carryOn: false },
  },
  plan: {
    "/plan": { type: "plan.enter", task: "Plan the cart", switchedTools: ["grep"] },
    "/plan off": { type: "plan.leave" },
    "a plan is proposed": { type: "plan.proposed", draft },
    "the user declines the plan": { type: "plan.declined", job: jobOf("plan"), draft, feedback: "Shorter." },
    "the user approves the plan": { type: "plan.approved", job: jobOf("plan"), draft, choice: "goal" },
    "the plan is saved to implement": { type: "plan.saved", job: jobOf("plan"), choice: "implement", spec: null },
    "the plan is saved as a goal": { type: "plan.saved", job: jobOf("plan"), choice: "goal", spec },
    "the plan is saved for a fresh session": { type: "plan.saved", job: jobOf("plan"), choice: "fresh", spec },
    "the plan is saved only": { type: "plan.saved", job: jobOf("plan"), choice: "save", spec: null },
    "the plan's path is taken": { type: "plan.moved", job: jobOf("plan"), draft },
    "the plan is not saved": { type: "plan.failed", job: jobOf("plan") },
  },
  aside: {
    "the user promotes an answer": { type: "aside.promote", id: ID, title: "Rounding", text: "Round half even." },
    "the user promotes another": { type: "aside.promote", id: "next", title: "Tax", text: "Add tax last." },
    "the answer is on the branch": { type: "aside.delivered", id: ID },
    "the other is on the branch": { type: "aside.delivered", id: "next" },
    "the queue's new session is missing": { type: "aside.stranded" },
  },
  semantic: {
    "/semantic on": { type: "semantic.enter" },
    "/semantic off": { type: "semantic.leave" },
    "an intent is answered": { type: "semantic.answered", observations: { o1: "cart.ts was read" } },
    "an intent is malformed": { type: "semantic.malformed" },
    "the model asks for the check": { type: "semantic.verify" },
    "the model proposes a patch": { type: "semantic.proposed", summary: "Round", diff: "-19\n+19.99" },
    "the user approves the patch": { type: "semantic.approved", job: jobOf("semantic") },
    "the patch is applied": { type: "semantic.applied", job: jobOf("semantic") },
    "the project's check ends": { type: "semantic.checked", job: jobOf("semantic"), passed: true },
    "the call is refused": { type: "semantic.refused", job: jobOf("semantic"), reason: "declined" },
  },
} as const satisfies Partial<Record<ChartName, Record<string, Unstamped>>>;

type Written = typeof WRITTEN;
export type SampleName = { [Name in keyof Written]: keyof Written[Name] }[keyof Written];

/** For a workflow with no samples above: each event named `<workflow>.…`, with no payload. */
function bareEvents(chart: ChartName): Record<string, Unstamped> {
  const own = (charts[chart].events as string[]).filter((type) => type.startsWith(`${chart}.`));
  return Object.fromEntries(own.map((type) => [type, { type } as Unstamped]));
}

export const SAMPLES: Record<string, Record<string, Unstamped>> & Written = {
  ...Object.fromEntries(chartNames.map((chart) => [chart, bareEvents(chart)])),
  ...WRITTEN,
};

/** Nothing says when these can happen, so the search takes them for commands of the user's. */
export const BARE_EVENTS = chartNames
  .filter((chart) => !(chart in WRITTEN))
  .flatMap((chart) => Object.keys(bareEvents(chart))) as SampleName[];

export const sample: Record<SampleName, Unstamped> = Object.assign({}, ...Object.values(SAMPLES));
