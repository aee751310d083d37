import { type Static, Type } from "typebox";
import { Amount, Nullable, OneOf } from "../context.ts";
import { DecisionStatus } from "../decision.ts";
import { Limits, Loop, newLoop } from "../loop/context.ts";
import { Check, Verdict } from "./checks.ts";

export const DEFAULT_TURNS = 20;
export const MAX_OBJECTIVE = 32_000;

/** In place of a path, for the document that holds what was piped in or attached on the command line. */
export const ATTACHED_INPUT = "(attached input)";

/** What the objective asks for, and how its end is proven. */
const Terms = Type.Object({
  objective: Type.String(),
  /** The files that it mentions with `@`, as they were at the start. */
  documents: Type.Array(Type.Object({ path: Type.String(), content: Type.String() })),
  checks: Type.Array(Check),
  /** The user asked for nothing that their checks do not show. */
  checksAreTheAsk: Type.Boolean(),
  /** Words that looked like a proof, and bound no check. */
  unbound: Type.Array(Type.String()),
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
  review: OneOf("when-due", "always", "never"),
  /** Weakened checks go to a review instead of being refused. Only the user sets it. */
  testsMayChange: Type.Boolean(),
});
export type GoalSpec = Static<typeof GoalSpec>;

export const Goal = Type.Object({
  ...Loop.properties,
  ...GoalSpec.properties,
  /** Besides the loop's, in a row: turns without a report, and reports of the same blocker. */
  streaks: Type.Object({ ...Loop.properties.streaks.properties, silent: Amount, blocked: Amount }),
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
  /** The plan step that the model says it is on, from 1. */
  step: Amount,
  /** The files as the first run of the checks left them. `snapshot` is null if none could be taken. */
  baseline: Nullable(Type.Object({ snapshot: Nullable(Type.String()) })),
  /** A snapshot of the files as the latest run left them. */
  checkedOn: Nullable(Type.String()),
  verdict: Nullable(Verdict),
  /** On the present files, the checks have both failed and passed. */
  flaky: Type.Boolean(),
  /** Since the user last set the goal going: claims refused alike in a row, timeouts, and rejections by a review. */
  refusals: Type.Object({ alike: Amount, timeouts: Amount, rejections: Amount }),
  /** The weakenings that the model has been told to undo. */
  toRestore: Type.Array(Type.String()),
  /** What the latest review found missing. */
  gaps: Type.Array(Type.String()),
  /** A review has passed the finished work. */
  reviewed: Type.Boolean(),
  /** Whether each of the latest proof runs passed, oldest first. */
  verdicts: Type.Array(Type.Boolean()),
  notes: Type.Array(
    Type.Object({
      at: Amount,
      text: Type.String(),
      isReply: Type.Optional(Type.Boolean()),
      /** It was still in Pi's queue when the run was ended. */
      wasQueued: Type.Optional(Type.Boolean()),
    }),
  ),
});
export type Goal = Static<typeof Goal>;

export const NO_GOAL: Goal = {
  ...newLoop(DEFAULT_TURNS),
  id: "",
  objective: "",
  documents: [],
  checks: [],
  checksAreTheAsk: false,
  unbound: [],
  file: null,
  plan: null,
  fresh: false,
  review: "when-due",
  testsMayChange: false,
  streaks: { idle: 0, silent: 0, blocked: 0, retries: 0 },
  last: null,
  handedOffAt: null,
  step: 0,
  baseline: null,
  checkedOn: null,
  verdict: null,
  flaky: false,
  refusals: { alike: 0, timeouts: 0, rejections: 0 },
  toRestore: [],
  gaps: [],
  reviewed: false,
  verdicts: [],
  notes: [],
};
