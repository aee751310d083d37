import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, updater } from "../context.ts";
import { declareEffects, type Say, tell } from "../effects.ts";
import type { Heard } from "../events.ts";
import type { GoalSpec } from "../goal/context.ts";
import { Awaiting, job, jobActions, type OfJob } from "../job.ts";

/** All that an approval binds. `path` is relative to the project. */
const Draft = Type.Object({ content: Type.String(), check: Nullable(Type.String()), path: Type.String() });
export type Draft = Static<typeof Draft>;

export const Plan = Type.Object({
  ...Awaiting.properties,
  task: Type.String(),
  /** The tools that the mode switched on or off, and switches back afterwards. */
  switchedTools: Type.Array(Type.String()),
  /** Kept until the user saves it or sends it back. */
  draft: Nullable(Draft),
});
export type Plan = Static<typeof Plan>;

export type PlanChoice = "implement" | "goal" | "fresh" | "save";

type PlanEvent = Heard<
  | { type: "plan.enter"; task: string; switchedTools: string[] }
  | { type: "plan.leave" }
  | { type: "plan.proposed"; draft: Draft }
  | (JobResult & OfJob)
>;

type JobResult =
  /** The user's two answers. `draft` holds their edits. */
  | { type: "plan.declined"; draft: Draft; feedback: string }
  | { type: "plan.approved"; draft: Draft; choice: PlanChoice }
  /** `spec` is the prepared goal, for the choices that start one. */
  | { type: "plan.saved"; choice: PlanChoice; spec: GoalSpec | null }
  /** Its path was taken meanwhile, and `draft` has another. */
  | { type: "plan.moved"; draft: Draft }
  /** The plan could not be saved, or its run was aborted. */
  | { type: "plan.failed" };

export interface PlanEffects {
  /** Makes the model's tools agree with the modes. */
  syncTools: undefined;
  reviewPlan: OfJob;
  savePlan: OfJob & { choice: PlanChoice };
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
    ({ type: "goal.start", spec: narrow(event, "plan.saved").spec as GoalSpec }) as const,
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
    savedFor: ({ event }, choice: PlanChoice) => narrow(event, "plan.saved").choice === choice,
  },
  actions: {
    ...declareEffects<PlanEffects>("syncTools", "reviewPlan", "savePlan", "answerPlan"),
    ...jobActions("plan"),
    begin: update((plan, event) => {
      const { task, switchedTools } = narrow(event, "plan.enter");
      Object.assign(plan, { task, switchedTools });
    }),
    keepDraft: update((plan, event) => "draft" in event && Object.assign(plan, { draft: event.draft })),
    dropDraft: update((plan) => Object.assign(plan, { draft: null })),
  },
}).createMachine({
  id: "plan",
  context: { task: "", switchedTools: [], draft: null, job: null },
  initial: "off",
  states: {
    off: {
      description: "The model has its usual tools.",
      entry: "dropDraft",
      on: { "plan.enter": { target: "planning", actions: ["begin", tell({ type: "work.forbidden" })] } },
    },
    planning: {
      description: "The model can only read, ask and propose a plan.",
      tags: ["planning", "locks-tools"],
      initial: "drafting",
      entry: "syncTools",
      exit: "syncTools",
      on: { "plan.leave": "off" },
      states: {
        drafting: {
          description: "The user and the model work out a plan.",
          on: { "plan.proposed": { target: "proposed", actions: "keepDraft" } },
        },
        proposed: {
          description: "A plan is on the table. Whatever interrupts this keeps the draft and the lock.",
          initial: "approving",
          on: { "plan.failed": "drafting", fault: "drafting", restored: "drafting" },
          states: {
            approving: {
              description: "The user reads it, and may edit it.",
              ...job("reviewPlan"),
              on: {
                "plan.declined": {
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
                "plan.approved": { target: "saving", actions: "keepDraft" },
              },
            },
            saving: {
              description: "The goal, if any, is prepared, and then the file is written.",
              tags: "busy",
              ...job("savePlan", ({ event }: { context: Plan; event: PlanEvent }) => ({
                choice: narrow(event, "plan.approved").choice,
              })),
              on: {
                // The approval does not cover another path.
                "plan.moved": { target: "approving", actions: "keepDraft" },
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
