import type { Decision } from "../../machines/decision.ts";
import type { Failure, RestoreCause } from "../../machines/events.ts";
import { type Check, type CheckRun, type Examination, newCheck, type Verdict } from "../../machines/goal/checks.ts";
import { type GoalSpec, NO_GOAL, type Terms } from "../../machines/goal/context.ts";
import type { ChartName, Unstamped } from "../../machines/world.ts";

// One event of each kind that reaches the charts from outside. Ids agree, so a result fits the request before it.

/** The id of whatever is current. */
export const ID = "current";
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

const claim = (...facts: Parameters<typeof found>) => ({ type: "proof.done", ticket: ID, ...found(...facts) }) as const;
const report = (status: Decision["status"]) =>
  ({ type: "report", decision: DECISIONS[status], ticket: ID, alone: true }) as const;
const answer = (text: string) => ({ type: "run.settled", outcome: { how: "completed", text } }) as const;
const restored = (cause: RestoreCause, autoResume = false, targetMissing = false) =>
  ({ type: "restored", cause, autoResume, targetMissing }) as const;

/** By the chart that each concerns most, and then by what it stands for. */
export const SAMPLES = {
  run: {
    "Pi is ready": { type: "pi.ready" },
    "a run starts": { type: "run.started" },
    "the run never starts": { type: "run.unstarted", failure: lasting },
    "a request starts": { type: "request.starting", canReport: true },
    "a request starts without the report tool": { type: "request.starting", canReport: false },
    "the user's message arrives": { type: "user.message", text: "Use integers." },
    "tokens are spent": { type: "usage.spent", tokens: 1, cost: 0, answered: true },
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
    "the checks have had their first run": { type: "goal.prepared", id: ID, checks: [CHECK], snapshot: null },
    "the model adds a check": { type: "goal.checkAdded", id: ID, check: { ...CHECK, source: "model" } },
    "the proofs pass": claim("passed"),
    "the proofs pass on edited tests": claim("passed", { edited: ["cart.test.js"] }),
    "the proofs pass without a test": claim("passed", { weakened: [WEAKENING] }),
    "the proofs fail": claim("failed", { sameFiles: true }),
    "a check times out": claim("timed-out"),
    "the reviewer makes a request": { type: "review.requesting", ticket: ID },
    "the review passes": { type: "review.done", ticket: ID, gaps: [] },
    "the review finds a gap": { type: "review.done", ticket: ID, gaps: ["Tax is not rounded."] },
    "the review fails": { type: "review.failed", ticket: ID, cause: "no-verdict", message: "no answer" },
    "the deadline comes": { type: "timer.fired", until: DEADLINE },
  },
  burst: {
    "/go-on-mode on": { type: "burst.start", id: ID, limit: 15 },
    "/go-on-mode off": { type: "burst.stop" },
  },
  compaction: {
    "the context is full": { type: "context.measured", full: true },
    "the context has room": { type: "context.measured", full: false },
    "the boundary allows a summary": { type: "compaction.boundary", action: "summarize" },
    "the boundary calls for a handoff": { type: "compaction.boundary", action: "hand-off" },
    "the boundary is skipped": { type: "compaction.boundary", action: "skip" },
    "our summary is written": { type: "summary.ended", how: "compacted" },
    "our summary fails": { type: "summary.ended", how: "failed" },
    "Pi starts to compact": { type: "compaction.started" },
    "Pi has compacted": { type: "compaction.ended", how: "compacted" },
    "Pi's compaction fails": { type: "compaction.ended", how: "failed" },
    "Esc cancels Pi's compaction": { type: "compaction.ended", how: "cancelled" },
  },
  handoff: {
    "/handoff": { type: "handoff.start", focus: "", by: "user" },
    "the document is drafted": { type: "handoff.drafted", document: "# Handoff", basis: ID },
    "the user approves the document": { type: "handoff.approved", document: "# Handoff", paused: false },
    "the user cancels the handoff": { type: "handoff.cancelled" },
    "the handoff fails": { type: "handoff.failed", message: "The summary was blank." },
    "the old session closes": { type: "handoff.opened", target: "next.jsonl" },
    "the new session is ready": { type: "handoff.arrived" },
    "the new session lacks the model": { type: "handoff.abandoned", message: "No such model.", carryOn: false },
  },
  plan: {
    "/plan": { type: "plan.enter", task: "Plan the cart", lent: ["grep"] },
    "/plan off": { type: "plan.leave" },
    "a plan is proposed": { type: "plan.proposed", ticket: ID, draft },
    "the user declines the plan": { type: "plan.declined", ticket: ID, draft, feedback: "Shorter." },
    "the user approves the plan": { type: "plan.approved", ticket: ID, draft, choice: "goal" },
    "the plan is saved to implement": { type: "plan.saved", ticket: ID, choice: "implement", spec: null },
    "the plan is saved as a goal": { type: "plan.saved", ticket: ID, choice: "goal", spec },
    "the plan is saved for a fresh session": { type: "plan.saved", ticket: ID, choice: "fresh", spec },
    "the plan is saved only": { type: "plan.saved", ticket: ID, choice: "save", spec: null },
    "the plan's path is taken": { type: "plan.proposed", ticket: ID, draft },
    "the plan is not saved": { type: "plan.failed", ticket: ID },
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
    "the model asks for the check": { type: "semantic.verify", ticket: ID },
    "the model proposes a patch": { type: "semantic.proposed", ticket: ID, summary: "Round", diff: "-19\n+19.99" },
    "the user approves the patch": { type: "semantic.approved", ticket: ID },
    "the patch is applied": { type: "semantic.applied", ticket: ID },
    "the project's check ends": { type: "semantic.checked", ticket: ID, passed: true },
    "the call is refused": { type: "semantic.refused", ticket: ID, reason: "declined" },
  },
} as const satisfies Record<ChartName, Record<string, Unstamped>>;

export type SampleName = { [Name in ChartName]: keyof (typeof SAMPLES)[Name] }[ChartName];

export const sample: Record<SampleName, Unstamped> = Object.assign({}, ...Object.values(SAMPLES));
