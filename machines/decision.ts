import { type Static, Type } from "typebox";

/** The answer to a report that comes in no workflow's turn. */
export const UNCLAIMED = "turn#no-workflow";

export const REPORT_TOOL = "goal_update";
const MAX_WAIT_SECONDS = 3600;

const STATUSES = ["continue", "complete", "blocked", "ask", "wait"] as const;

/** A plain string enum, because Google's models reject `anyOf`. */
export const DecisionStatus = Type.Unsafe<(typeof STATUSES)[number]>({ type: "string", enum: [...STATUSES] });

/** What the model may report. It cannot pause, resume or set a limit, because this cannot say so. */
export const Decision = Type.Object({
  status: DecisionStatus,
  evidence: Type.String({ description: "What you observed; for complete, your final answer; for ask, the question" }),
  nextAction: Type.Optional(Type.String({ description: "For continue" })),
  blockerKey: Type.Optional(Type.String({ description: "For blocked: a stable short name" })),
  waitSeconds: Type.Optional(Type.Number({ description: `For wait, at most ${MAX_WAIT_SECONDS}` })),
  step: Type.Optional(Type.Number({ description: "Current plan step" })),
  checks: Type.Optional(Type.Array(Type.String(), { description: "Commands to add to the goal's checks" })),
});
export type Decision = Static<typeof Decision>;

/** What the flat schema cannot express, or null if the decision is whole. */
export function flawOf({ status, evidence, nextAction, blockerKey, waitSeconds = 0 }: Decision): string | null {
  if (!evidence.trim()) return "evidence must not be blank";
  if (status === "continue" && !nextAction?.trim()) return "continue needs a nextAction";
  if (status === "blocked" && !blockerKey?.trim()) return "blocked needs a blockerKey";
  if (status === "wait" && !(waitSeconds > 0 && waitSeconds <= MAX_WAIT_SECONDS))
    return `wait needs waitSeconds above 0 and at most ${MAX_WAIT_SECONDS}`;
  return null;
}

/** What the transcript shows of a report, beside its arguments. */
export interface ReportDetails {
  /** The name of the text that answered it, as in `goal#refused`. */
  answer: string;
  /** Goal turns used, or nudges sent, once it was recorded. */
  turn: number;
  /** Why a claim was refused, in a few lines for the user. */
  refusal?: string;
}
