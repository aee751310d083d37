import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, OneOf, updater } from "../context.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";
import { Awaiting, job, jobActions, type OfJob } from "../job.ts";

const Origin = OneOf("user", "threshold", "plan");

export const Handoff = Type.Object({
  ...Awaiting.properties,
  by: Origin,
  focus: Type.String(),
  /** A paid summary is kept until it is used. `basis` names the conversation and focus that it covers. */
  draft: Nullable(Type.Object({ document: Type.String(), basis: Type.String() })),
});
export type Handoff = Static<typeof Handoff>;

type HandoffEvent = Heard<
  | ({ type: "handoff.drafted"; document: string; basis: string } & OfJob)
  | ({ type: "handoff.approved"; document: string; paused: boolean } & OfJob)
  | ({ type: "handoff.failed"; message: string } & OfJob)
  /** With `document`, as the user left it in the review. */
  | { type: "handoff.cancelled"; document?: string }
>;

export interface HandoffEffects {
  draftHandoff: OfJob;
  reviewHandoff: OfJob;
  openSession: OfJob & { paused: boolean };
}

const update = updater<Handoff, HandoffEvent>();

function abandon(message: string, level: "info" | "warning" = "warning") {
  return {
    target: "#handoff.idle",
    actions: [
      { type: "notice", params: { text: message, level } },
      tell({ type: "handoff.abandoned", message, carryOn: false }),
    ],
  } as const;
}

const cancelled = abandon("Handoff cancelled. This session is as it was.", "info");

const opening = job("openSession", ({ event }: { context: Handoff; event: HandoffEvent }) => ({
  paused: event.type === "handoff.approved" && event.paused,
}));

export const handoffChart = setup({
  types: { context: {} as Handoff, events: {} as HandoffEvent },
  guards: {
    hasItsDocument: ({ context }) => context.by === "plan",
    askedByUser: ({ context }) => context.by === "user",
  },
  actions: {
    ...declareEffects<HandoffEffects>("draftHandoff", "reviewHandoff", "openSession"),
    ...jobActions("handoff"),
    begin: update((handoff, event) => {
      const { by, focus, document } = narrow(event, "handoff.start");
      Object.assign(handoff, { by, focus }, document !== undefined && { draft: { document, basis: "" } });
    }),
    keepDraft: update((handoff, event) => {
      const { document, basis } = narrow(event, "handoff.drafted");
      handoff.draft = { document, basis };
    }),
    keepEdits: update(({ draft }, event) => {
      if (draft && "document" in event && event.document) draft.document = event.document;
    }),
  },
}).createMachine({
  id: "handoff",
  context: { by: "user", focus: "", draft: null, job: null },
  initial: "idle",
  states: {
    idle: {
      description: "No handoff is under way.",
      on: {
        "handoff.start": { target: "underWay", actions: ["begin", tell({ type: "handoff.started" })] },
        // In the new session, the goal is still suspended for a moment.
        "user.escaped": { actions: tell({ type: "handoff.abandoned", message: "interrupted by you", carryOn: false }) },
      },
    },
    underWay: {
      description: "Nothing else gets a turn until it ends.",
      tags: "busy",
      initial: "queued",
      on: {
        "handoff.cancelled": { ...cancelled, actions: ["keepEdits", ...cancelled.actions] },
        "user.escaped": cancelled,
        "work.stopped": cancelled,
        fault: "idle",
        restored: "idle",
      },
      states: {
        queued: {
          description: "It waits for Pi to be idle.",
          tags: "wants-turn",
          on: {
            "turn.granted": [
              {
                guard: "hasItsDocument",
                target: "moving.opening",
              },
              { target: "moving" },
            ],
          },
        },
        moving: {
          description: "The conversation must stand still, or the summary would miss part of it.",
          tags: "holds-turns",
          initial: "drafting",
          // Told again, because a reply may have resumed the goal while the handoff was queued.
          entry: tell({ type: "handoff.started" }),
          on: {
            "handoff.failed": {
              target: "#handoff.idle",
              actions: [
                { type: "notice", params: ({ event }) => ({ text: event.message, level: "error" }) },
                {
                  type: "tell",
                  // A goal that needed the handoff for lack of room cannot simply go on.
                  params: ({ context, event }) => ({
                    type: "handoff.abandoned",
                    message: event.message,
                    carryOn: context.by === "user",
                  }),
                },
              ],
            },
            "run.started": abandon(
              "Handoff abandoned: new work began in this session. Run /handoff again when it ends.",
            ),
          },
          states: {
            drafting: {
              description: "The model writes the document, unless the kept draft still covers the conversation.",
              ...job("draftHandoff"),
              on: {
                "handoff.drafted": [
                  { guard: "askedByUser", target: "reviewing", actions: "keepDraft" },
                  { target: "opening", actions: "keepDraft" },
                ],
              },
            },
            reviewing: {
              description: "The user reads the document. Without a TUI it is approved at once.",
              ...job("reviewHandoff"),
              on: {
                "handoff.approved": {
                  target: "opening",
                  actions: "keepEdits",
                },
              },
            },
            opening: {
              description: "Pi is switching sessions.",
              ...opening,
              on: { "handoff.opened": "#handoff.idle" },
            },
          },
        },
      },
    },
  },
});
