import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, updater } from "../context.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";

const Message = Type.Object({ title: Type.String(), text: Type.String() });
type Message = Static<typeof Message>;

export const Aside = Type.Object({
  /** Oldest first. One that has left the queue loses its message and keeps its id, which refuses a duplicate. */
  promotions: Type.Array(Type.Object({ id: Type.String(), message: Nullable(Message) })),
  /** The session that a handoff took the queue to. */
  movedTo: Type.String(),
});
export type Aside = Static<typeof Aside>;

export type Promotion = { id: string } & Message;

type AsideEvent = Heard<
  | ({ type: "aside.promote" } & Promotion)
  /** Its message is on the branch. */
  | { type: "aside.delivered"; id: string }
  /** The session that the queue moved to never reached the disk. */
  | { type: "aside.stranded" }
>;

export interface AsideEffects {
  /** Sends `aside.delivered` for each waiting message that is on the branch already. */
  findDelivered: undefined;
  /** Sends `aside.stranded` unless that session exists. */
  findSession: { path: string };
}

export function undelivered({ promotions }: Aside): Promotion[] {
  return promotions.flatMap(({ id, message }) => (message ? [{ id, ...message }] : []));
}

export function wasPromoted({ promotions }: Aside, id: string): boolean {
  return promotions.some((promotion) => promotion.id === id);
}

const update = updater<Aside, AsideEvent>();
const enqueue = { guard: "isNew", target: "#aside.queued.ready", actions: "enqueue" } as const;
// A sent message cannot be taken back, but its run can be stopped.
const callOff = { target: "held", actions: tell({ type: "run.orphaned" }) } as const;

/** The queue of side answers that the user has promoted into the main work. */
export const asideChart = setup({
  types: { context: {} as Aside, events: {} as AsideEvent },
  guards: {
    isNew: ({ context, event }) => !wasPromoted(context, narrow(event, "aside.promote").id),
    isWaiting: ({ context, event }) =>
      undelivered(context).some(({ id }) => id === narrow(event, "aside.delivered").id),
    isFirst: ({ context, event }) => undelivered(context)[0]?.id === narrow(event, "aside.delivered").id,
    isEmpty: ({ context }) => undelivered(context).length === 0,
    typedSince: ({ event }) => !narrow(event, "user.message").late,
    stopsWork: ({ event }) => !narrow(event, "handoff.abandoned").carryOn,
    byHandoff: ({ event }) => narrow(event, "restored").cause === "handoff",
  },
  actions: {
    ...declareEffects<AsideEffects>("findDelivered", "findSession"),
    enqueue: update(({ promotions }, event) => {
      const { id, title, text } = narrow(event, "aside.promote");
      promotions.push({ id, message: { title, text } });
    }),
    dequeue: update(({ promotions }, event) => {
      for (const each of promotions) if (each.id === narrow(event, "aside.delivered").id) each.message = null;
    }),
    dequeueAll: update(({ promotions }) => {
      for (const each of promotions) each.message = null;
    }),
    noteTarget: update((aside, event) => Object.assign(aside, { movedTo: narrow(event, "handoff.opened").target })),
  },
}).createMachine({
  id: "aside",
  context: { promotions: [], movedTo: "" },
  initial: "empty",
  states: {
    empty: { description: "No side answer is waiting.", on: { "aside.promote": enqueue } },
    queued: {
      description: "Promoted answers wait, first in, first out. One leaves only when it is on the branch.",
      initial: "ready",
      always: { guard: "isEmpty", target: "empty" },
      on: {
        "aside.promote": enqueue,
        "aside.delivered": { guard: "isWaiting", actions: "dequeue" },
        "work.stopped": ".held",
        "user.escaped": ".held",
        "turn.failed": ".held",
        fault: ".held",
        // Pi may have been killed after it wrote the message and before we wrote that down.
        restored: { target: ".held", actions: "findDelivered" },
        "handoff.opened": { target: "moved", actions: "noteTarget" },
      },
      states: {
        ready: {
          description: "The first asks for a run of its own, so it interrupts nothing.",
          tags: ["wants-turn", "busy"],
          on: {
            "turn.granted": {
              target: "delivering",
              actions: {
                type: "startTurn",
                params: ({ context }) => ({ asUser: undelivered(context)[0]?.text ?? "" }),
              },
            },
            restored: { guard: "byHandoff", target: "held.arriving" },
            "turn.failed": "held.failed",
            "handoff.abandoned": { guard: "stopsWork", target: "held" },
          },
        },
        delivering: {
          description: "The first is sent, and not yet on the branch.",
          tags: "busy",
          on: {
            "aside.promote": { guard: "isNew", actions: "enqueue" },
            "aside.delivered": { guard: "isFirst", target: "ready", actions: "dequeue" },
            "run.settled": "held",
            "work.stopped": callOff,
            fault: callOff,
          },
        },
        held: {
          description: "Nothing is sent until the work goes on.",
          initial: "stopped",
          on: { "user.message": { guard: "typedSince", target: "ready" }, "work.started": "ready" },
          states: {
            stopped: { description: "The work stopped, or the session was opened again." },
            failed: {
              description: "The provider failed. A goal may try again by itself, and its delay must pass first.",
              on: { "turn.requesting": "#aside.queued.ready" },
            },
            arriving: {
              description: "A handoff brought the queue here, and it goes on once the model is set.",
              on: { "handoff.arrived": "#aside.queued.ready" },
            },
          },
        },
      },
    },
    moved: {
      description: "A handoff took the queue along. It comes back only if that session never reached the disk.",
      on: {
        restored: { actions: { type: "findSession", params: ({ context }) => ({ path: context.movedTo }) } },
        "aside.stranded": "queued.held",
        "aside.promote": { ...enqueue, actions: ["dequeueAll", "enqueue"] },
      },
    },
  },
});
