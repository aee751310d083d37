import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, OneOf, updater } from "../context.ts";
import { cancel, declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";

const Origin = OneOf("user", "threshold", "plan");

export const Handoff = Type.Object({
  by: Origin,
  focus: Type.String(),
  /** A paid summary is kept until it is used. `basis` names the conversation and focus that it covers. */
  draft: Nullable(Type.Object({ document: Type.String(), basis: Type.String() })),
});
export type Handoff = Static<typeof Handoff>;

type HandoffEvent = Heard<
  /** With a `document`, as for an approved plan, no summary is needed. */
  | { type: "handoff.start"; focus: string; by: Handoff["by"]; document?: string }
  | { type: "handoff.drafted"; document: string; basis: string }
  | { type: "handoff.approved"; document: string; paused: boolean }
  | { type: "handoff.failed"; message: string }
  /** With `document`, as the user left it in the review. */
  | { type: "handoff.cancelled"; document?: string }
>;

export interface HandoffEffects {
  draftHandoff: undefined;
  reviewHandoff: undefined;
  openSession: { paused: boolean };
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

export const handoffChart = setup({
  types: { context: {} as Handoff, events: {} as HandoffEvent },
  guards: {
    granted: ({ event }) => narrow(event, "turn.granted").to === "handoff",
    hasItsDocument: ({ context, event }) => narrow(event, "turn.granted").to === "handoff" && context.by === "plan",
    askedByUser: ({ context }) => context.by === "user",
  },
  actions: {
    ...declareEffects<HandoffEffects>("draftHandoff", "reviewHandoff", "openSession"),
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
  context: { by: "user", focus: "", draft: null },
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
      exit: cancel("handoff"),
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
                actions: { type: "openSession", params: { paused: false } },
              },
              { guard: "granted", target: "moving" },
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
              entry: "draftHandoff",
              on: {
                "handoff.drafted": [
                  { guard: "askedByUser", target: "reviewing", actions: "keepDraft" },
                  { target: "opening", actions: ["keepDraft", { type: "openSession", params: { paused: false } }] },
                ],
              },
            },
            reviewing: {
              description: "The user reads the document. Without a TUI it is approved at once.",
              entry: "reviewHandoff",
              on: {
                "handoff.approved": {
                  target: "opening",
                  actions: ["keepEdits", { type: "openSession", params: ({ event }) => ({ paused: event.paused }) }],
                },
              },
            },
            opening: { description: "Pi is switching sessions.", on: { "handoff.opened": "#handoff.idle" } },
          },
        },
      },
    },
  },
});
