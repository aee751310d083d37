import type { Heard } from "../events.ts";
import type { GoalSpec, Limits, Terms, Verdict } from "./context.ts";

export type GoalEvent = Heard<
  | { type: "goal.start"; spec: GoalSpec }
  | { type: "goal.pause" }
  /** `limits` are new totals. */
  | {
      type: "goal.resume";
      limits: Partial<Limits>;
      changes?: Partial<Pick<GoalSpec, "check" | "checkDigest" | "fresh">>;
    }
  | { type: "goal.edit"; terms: Terms & Pick<GoalSpec, "checkDigest"> }
  | { type: "goal.close" }
  | { type: "goal.clear" }
  /** The user ran the proofs of the goal with this id. */
  | { type: "goal.checked"; id: string; verdict: Verdict }
  | { type: "proof.done"; ticket: string; verdict: Verdict; output: string }
  | { type: "timer.fired"; until: number }
  /** The session that a handoff opened is ready. */
  | { type: "handoff.arrived" }
  | { type: "handoff.start"; by: string }
>;

export interface GoalEffects {
  runProofs: { ticket: string };
  setTimer: { until: number };
}
