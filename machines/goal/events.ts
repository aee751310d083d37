import type { Heard } from "../events.ts";
import type { Check, Examination } from "./checks.ts";
import type { GoalSpec, Limits, Terms } from "./context.ts";

/** What a resume may change besides the limits. */
export type GoalChanges = Partial<Pick<GoalSpec, "checks" | "fresh" | "review" | "testsMayChange">>;

export type GoalEvent = Heard<
  | { type: "goal.start"; spec: GoalSpec }
  | { type: "goal.pause" }
  /** `limits` are new totals. */
  | { type: "goal.resume"; limits: Partial<Limits>; changes?: GoalChanges }
  | { type: "goal.edit"; terms: Terms }
  | { type: "goal.close" }
  | { type: "goal.clear" }
  /** The checks that had never run now have, and left the files as in `snapshot`. */
  | { type: "goal.prepared"; id: string; checks: Check[]; snapshot: string | null }
  /** One of the model's own, with its first run. */
  | { type: "goal.checkAdded"; id: string; check: Check }
  /** The proofs ran without a claim: for `/goal check`, or after a limit or brake. */
  | ({ type: "goal.checked"; id: string } & Examination)
  | ({ type: "proof.done"; ticket: string } & Examination)
  | { type: "review.requesting"; ticket: string }
  /** With no gaps, the work has passed. */
  | { type: "review.done"; ticket: string; gaps: string[] }
  | { type: "review.failed"; ticket: string; cause: "provider" | "no-verdict"; message: string }
  | { type: "timer.fired"; until: number }
  /** The session that a handoff opened is ready. */
  | { type: "handoff.arrived" }
  | { type: "handoff.start"; by: string }
>;

export interface GoalEffects {
  prepareGoal: { id: string };
  /** Tells the user what is bound, and how it stands before the work. */
  showChecks: { isStart: boolean };
  runProofs: { ticket: string };
  reviewClaim: { ticket: string };
  recheck: undefined;
  setTimer: { until: number };
}
