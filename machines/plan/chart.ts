import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, updater } from "../context.ts";
import { cancel, declareEffects, type Say } from "../effects.ts";
import type { Heard } from "../events.ts";
import type { GoalSpec } from "../goal/context.ts";

/** All that an approval binds. `path` is relative to the project. */
const Draft = Type.Object({ content: Type.String(), check: Nullable(Type.String()), path: Type.String() });
export type Draft = Static<typeof Draft>;

export const Plan = Type.Object({
  task: Type.String(),
  /** The tools that the mode switched on or off, and switches back afterwards. */
  lent: Type.Array(Type.String()),
  /** Kept until the user saves it or sends it back. */
  draft: Nullable(Draft),
  /** The proposal that is being approved or saved. */
  ticket: Nullable(Type.String()),
});
export type Plan = Static<typeof Plan>;

export type PlanChoice = "implement" | "goal" | "fresh" | "save";

type PlanEvent = Heard<
  | { type: "plan.enter"; task: string; lent: string[] }
  | { type: "plan.leave" }
  | { type: "plan.proposed"; ticket: string; draft: Draft }
  /** The user's two answers. `draft` holds their edits. */
  | { type: "plan.declined"; ticket: string; draft: Draft; feedback: string }
  | { type: "plan.approved"; ticket: string; draft: Draft; choice: PlanChoice }
  /** `spec` is the prepared goal, for the choices that start one. */
  | { type: "plan.saved"; ticket: string; choice: PlanChoice; spec: GoalSpec | null }
  /** The plan could not be saved, or its run was aborted. */
  | { type: "plan.failed"; ticket: string }
>;

export interface PlanEffects {
  /** Makes the model's tools agree with the modes. */
  syncTools: undefined;
  reviewPlan: { ticket: string };
  savePlan: { ticket: string; choice: PlanChoice };
  /** Tells the model what the user decided. Unless `goOn`, no request follows. */
  answerPlan: Say & { draft: Draft; goOn: boolean };
}

const update = updater<Plan, PlanEvent>();

/** Only the states that have a draft use this. */
const draftOf = ({ draft }: Plan): Draft => draft as Draft;

const answer = (text: string, goOn: boolean) =>
  ({
    type: "answerPlan",
    params: ({ context }: { context: Plan }) => ({ text, draft: draftOf(context), goOn }),
  }) as const;
const savedFor = (params: PlanChoice) => ({ guard: { type: "savedFor", params }, target: "#plan.off" }) as const;
const startGoal = {
  type: "tell",
  params: ({ event }: { event: PlanEvent }) =>
    ({ type: "goal.start", spec: narrow(event, "plan.saved").spec }) as const,
} as const;
const handOff = {
  type: "tell",
  params: ({ context }: { context: Plan }) =>
    ({
      type: "handoff.start",
      by: "plan",
      focus: "",
      document: `The user approved the plan in ${draftOf(context).path}. None of it has been carried out yet.`,
    }) as const,
} as const;

export const planChart = setup({
  types: { context: {} as Plan, events: {} as PlanEvent },
  guards: {
    current: ({ context, event }) => "ticket" in event && event.ticket === context.ticket,
    savedFor: ({ context, event }, choice: PlanChoice) => {
      const saved = narrow(event, "plan.saved");
      return saved.ticket === context.ticket && saved.choice === choice;
    },
  },
  actions: {
    ...declareEffects<PlanEffects>("syncTools", "reviewPlan", "savePlan", "answerPlan"),
    begin: update((plan, event) => {
      const { task, lent } = narrow(event, "plan.enter");
      Object.assign(plan, { task, lent });
    }),
    keepDraft: update((plan, event) => "draft" in event && Object.assign(plan, { draft: event.draft })),
    dropDraft: update((plan) => Object.assign(plan, { draft: null })),
    takeTicket: update((plan, event) => Object.assign(plan, { ticket: narrow(event, "plan.proposed").ticket })),
    dropTicket: update((plan) => Object.assign(plan, { ticket: null })),
  },
}).createMachine({
  id: "plan",
  context: { task: "", lent: [], draft: null, ticket: null },
  initial: "off",
  states: {
    off: {
      description: "The model has its usual tools.",
      entry: "dropDraft",
      on: { "plan.enter": { target: "planning", actions: "begin" } },
    },
    planning: {
      description: "The model can only read, ask and propose a plan.",
      tags: "planning",
      initial: "drafting",
      entry: "syncTools",
      exit: "syncTools",
      on: { "plan.leave": "off" },
      states: {
        drafting: {
          description: "The user and the model work out a plan.",
          on: { "plan.proposed": { target: "proposed", actions: ["keepDraft", "takeTicket"] } },
        },
        proposed: {
          description: "A plan is on the table. Whatever interrupts this keeps the draft and the lock.",
          initial: "approving",
          exit: ["dropTicket", cancel("plan")],
          on: { "plan.failed": { guard: "current", target: "drafting" }, fault: "drafting", restored: "drafting" },
          states: {
            approving: {
              description: "The user reads it, and may edit it.",
              entry: { type: "reviewPlan", params: ({ context }) => ({ ticket: context.ticket ?? "" }) },
              on: {
                "plan.declined": {
                  guard: "current",
                  target: "#plan.planning.drafting",
                  actions: [
                    {
                      type: "answerPlan",
                      params: ({ event: { draft, feedback } }) => ({
                        text: feedback ? "plan#feedback" : "plan#declined",
                        values: { feedback },
                        draft,
                        goOn: feedback !== "",
                      }),
                    },
                    "dropDraft",
                  ],
                },
                "plan.approved": {
                  guard: "current",
                  target: "saving",
                  actions: [
                    "keepDraft",
                    { type: "savePlan", params: ({ event: { ticket, choice } }) => ({ ticket, choice }) },
                  ],
                },
              },
            },
            saving: {
              description: "The goal, if any, is prepared, and then the file is written.",
              tags: "busy",
              on: {
                // The path was taken meanwhile, and the approval does not cover another.
                "plan.proposed": { guard: "current", target: "approving", actions: "keepDraft" },
                "plan.saved": [
                  { ...savedFor("implement"), actions: answer("plan#implement", true) },
                  { ...savedFor("goal"), actions: [answer("plan#goal", false), startGoal] },
                  { ...savedFor("fresh"), actions: [answer("plan#fresh", false), startGoal, handOff] },
                  { ...savedFor("save"), actions: answer("plan#save", false) },
                ],
              },
            },
          },
        },
      },
    },
  },
});
