import type { Heard } from "../events.ts";
import type { OfJob } from "../job.ts";
import type { Limits } from "../loop/context.ts";
import type { LoopEffects, LoopEvent } from "../loop/setup.ts";
import type { Check, Examination } from "./checks.ts";
import type { GoalSpec, Terms } from "./context.ts";

/** What a resume may change besides the limits. */
export type GoalChanges = Partial<Pick<GoalSpec, "checks" | "fresh" | "review" | "testsMayChange">>;

export type GoalEvent = Heard<
  | LoopEvent
  | (JobResult & OfJob)
  | { type: "goal.pause" }
  /** `limits` are new totals. */
  | { type: "goal.resume"; limits: Partial<Limits>; changes?: GoalChanges }
  | { type: "goal.edit"; terms: Terms }
  | { type: "goal.close" }
  | { type: "goal.clear" }
  /** One of the model's own, with its first run. `id` is the goal's. */
  | { type: "goal.checkAdded"; id: string; check: Check }
  /** The user ran the proofs with `/goal check`. */
  | ({ type: "goal.checked"; id: string } & Examination)
>;

type JobResult =
  /** The checks that had never run now have, and left the files as in `snapshot`. */
  | { type: "goal.prepared"; checks: Check[]; snapshot: string | null }
  | ({ type: "proof.done" } & Examination)
  | { type: "review.requesting" }
  /** With no gaps, the work has passed. */
  | { type: "review.done"; gaps: string[] }
  | { type: "review.failed"; cause: "provider" | "no-verdict"; message: string }
  | ({ type: "goal.rechecked" } & Examination);

export interface GoalEffects extends LoopEffects {
  prepareGoal: OfJob;
  /** Tells the user what is bound, and how it stands before the work. */
  showChecks: { isStart: boolean };
  runProofs: OfJob;
  reviewClaim: OfJob;
  recheck: OfJob;
}
