import { type Static, Type } from "typebox";
import { Nullable, OneOf } from "../context.ts";
import { DecisionStatus } from "../decision.ts";

export const DEFAULT_TURNS = 20;
export const MAX_OBJECTIVE = 32_000;

const Amount = Type.Number({ minimum: 0 });

const Limits = Type.Object({ turns: Amount, tokens: Nullable(Amount), cost: Nullable(Amount), ms: Nullable(Amount) });
export type Limits = Static<typeof Limits>;

/** What the objective asks for, and how its end is proven. */
const Terms = Type.Object({
  objective: Type.String(),
  check: Nullable(Type.Object({ command: Type.String(), source: OneOf("option", "objective", "plan") })),
  /** `digest` is of the content at the start, or null if the file did not exist. */
  file: Nullable(Type.Object({ path: Type.String(), digest: Nullable(Type.String()) })),
});
export type Terms = Static<typeof Terms>;

const GoalSpec = Type.Object({
  ...Terms.properties,
  id: Type.String(),
  limits: Limits,
  plan: Nullable(Type.Object({ path: Type.String(), content: Type.String(), steps: Type.Array(Type.String()) })),
  /** Hand off, rather than compact, when the context fills. */
  fresh: Type.Boolean(),
  /** The workspace at the start, for the list of changed files. */
  baseline: Nullable(Type.String()),
  /** A digest of the scripts that the check runs, at the start. */
  checkDigest: Nullable(Type.String()),
});
export type GoalSpec = Static<typeof GoalSpec>;

const Change = Type.Object({ path: Type.String(), added: Amount, deleted: Amount });

const Verdict = Type.Object({
  passed: Type.Boolean(),
  /** As in "npm test exited 1". */
  summary: Type.String(),
  /** The last lines of a failure's output. */
  excerpt: Type.String(),
  /** After a pass; null where Git cannot tell. `tests` names the changed files that could have weakened the check. */
  changes: Nullable(Type.Object({ count: Amount, files: Type.Array(Change), tests: Type.Array(Type.String()) })),
  checkChanged: Type.Boolean(),
  at: Amount,
});
export type Verdict = Static<typeof Verdict>;

const StopCause = OneOf(
  ...(["proven", "reported", "closed", "question", "blocker", "handed-off", "user", "escape"] as const),
  ...(["restart", "reload", "tree", "fork", "handoff", "damaged", "fault"] as const),
  ...(["turn-limit", "token-limit", "cost-limit", "time-limit"] as const),
  ...(["no-decision", "repeated", "no-progress", "loop", "no-tool", "provider"] as const),
);
export type StopCause = Static<typeof StopCause>;

export const Goal = Type.Object({
  ...GoalSpec.properties,
  used: Type.Object({ turns: Amount, tokens: Amount, cost: Amount, ms: Amount, compactions: Amount }),
  /** Each counts turns, or for `retries` provider failures, in a row. */
  streaks: Type.Object({ idle: Amount, silent: Amount, blocked: Amount, retries: Amount }),
  /** The last turn's decision. */
  last: Nullable(
    Type.Object({
      status: DecisionStatus,
      evidence: Type.String(),
      nextAction: Type.String(),
      blockerKey: Type.String(),
    }),
  ),
  /** The turns used at the last `--fresh` handoff. */
  handedOffAt: Nullable(Amount),
  /** The plan step under way, from 1. */
  step: Amount,
  verdict: Nullable(Verdict),
  /** Whether each of the latest proof runs passed, oldest first. */
  verdicts: Type.Array(Type.Boolean()),
  notes: Type.Array(Type.Object({ at: Amount, text: Type.String() })),
  /** What the next run opens with. */
  cue: OneOf("start", "resume", "continue", "remind", "wake", "retry"),
  /** When working time was last added up. */
  since: Amount,
  /** The report whose proofs are running. */
  ticket: Nullable(Type.String()),
  /** What the goal waits for: a deadline, or with `until` null an open dialog. */
  wait: Nullable(Type.Object({ until: Nullable(Amount), why: Type.String() })),
  stop: Nullable(Type.Object({ cause: StopCause, detail: Type.String(), at: Amount })),
});
export type Goal = Static<typeof Goal>;

export const NO_GOAL: Goal = {
  id: "",
  objective: "",
  check: null,
  file: null,
  limits: { turns: DEFAULT_TURNS, tokens: null, cost: null, ms: null },
  plan: null,
  fresh: false,
  baseline: null,
  checkDigest: null,
  used: { turns: 0, tokens: 0, cost: 0, ms: 0, compactions: 0 },
  streaks: { idle: 0, silent: 0, blocked: 0, retries: 0 },
  last: null,
  handedOffAt: null,
  step: 0,
  verdict: null,
  verdicts: [],
  notes: [],
  cue: "start",
  since: 0,
  ticket: null,
  wait: null,
  stop: null,
};
