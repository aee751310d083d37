import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, OneOf, updater } from "../context.ts";
import type { Decision } from "../decision.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";
import { type Closing, closingOf } from "../rules/closing.ts";
import { clip } from "../rules/format.ts";

const IDLE_ANSWERS = 2;

const BurstCause = OneOf(
  ...(["complete", "question", "blocked", "provider", "escape", "user", "no-progress", "limit"] as const),
  ...(["loop", "restored", "replaced", "fault"] as const),
);
export type BurstCause = Static<typeof BurstCause>;

export const Burst = Type.Object({
  id: Type.String(),
  nudges: Type.Number(),
  limit: Type.Number(),
  /** Answers in a row without tool work. */
  idle: Type.Number(),
  stop: Nullable(Type.Object({ cause: BurstCause, detail: Type.String() })),
});
export type Burst = Static<typeof Burst>;

type BurstEvent = Heard<
  | { type: "burst.start"; id: string; limit: number }
  | { type: "burst.stop" }
  | { type: "plan.enter" }
  | { type: "goal.clear" }
>;

function detailOf(event: BurstEvent): string {
  if ("failure" in event) return event.failure.message;
  if ("decision" in event) return event.decision.evidence;
  if ("detail" in event) return event.detail;
  if ("message" in event) return event.message;
  return event.type === "turn.ended"
    ? (event.text
        .trim()
        .split(/\n\s*\n/)
        .at(-1) ?? "")
    : "";
}

const update = updater<Burst, BurstEvent>();
const announce = { type: "announce", params: { workflow: "burst" } } as const;
const end = (cause: BurstCause) =>
  ({ target: "#burst.off", actions: [{ type: "stop", params: cause }, announce] }) as const;
const halt = (cause: BurstCause) => ({
  ...end(cause),
  actions: [...end(cause).actions, tell({ type: "work.stopped" })],
});
const closings = [
  { guard: { type: "closes", params: "done" }, ...end("complete") },
  { guard: { type: "closes", params: "question" }, ...halt("question") },
] as const;
const nudge = {
  guard: { type: "grantedVia", params: "run" },
  target: "working",
  actions: ["countNudge", { type: "startTurn", params: { text: "go-on#nudge" } }],
} as const;

export const burstChart = setup({
  types: { context: {} as Burst, events: {} as BurstEvent },
  guards: {
    grantedVia: ({ event }, via: "run" | "result") => {
      const grant = narrow(event, "turn.granted");
      return grant.to === "burst" && grant.via === via;
    },
    sideAnswerGoesFirst: ({ event }) => narrow(event, "turn.granted").to === "aside",
    closes: ({ event }, closing: Closing) => closingOf(narrow(event, "turn.ended").text) === closing,
    reports: ({ event }, statuses: Decision["status"][]) =>
      statuses.includes(narrow(event, "turn.decided").decision.status),
    looping: ({ event }) => narrow(event, "turn.braked").cause === "loop",
    goalTookOver: ({ event }) => narrow(event, "work.started").by === "goal",
    atLimit: ({ context }) => context.nudges >= context.limit,
    makesNoProgress: ({ context }) => context.idle >= IDLE_ANSWERS,
  },
  actions: {
    ...declareEffects(),
    begin: update((burst, event) => {
      const { id, limit } = narrow(event, "burst.start");
      Object.assign(burst, { id, limit, nudges: 0, idle: 0, stop: null });
    }),
    countNudge: update((burst) => burst.nudges++),
    countAnswer: update((burst, event) => {
      burst.idle = "worked" in event && event.worked ? 0 : burst.idle + 1;
    }),
    stop: update((burst, event, cause: BurstCause) => {
      burst.stop = { cause, detail: clip(detailOf(event), 500) };
    }),
  },
}).createMachine({
  id: "burst",
  context: { id: "", nudges: 0, limit: 0, idle: 0, stop: null },
  initial: "off",
  states: {
    off: {
      description: "Only the user starts a burst.",
      on: { "burst.start": { target: "on", actions: ["begin", tell({ type: "work.started", by: "burst" })] } },
    },
    on: {
      description: "Each answer is followed by a nudge.",
      tags: "busy",
      initial: "starting",
      on: {
        "burst.stop": halt("user"),
        "goal.clear": halt("user"),
        "user.escaped": halt("escape"),
        "turn.failed": halt("provider"),
        fault: halt("fault"),
        restored: end("restored"),
        "work.started": { guard: "goalTookOver", ...end("replaced") },
        "plan.enter": halt("replaced"),
        "handoff.started": end("replaced"),
      },
      states: {
        starting: {
          description: "The first nudge waits for the user's own run, which may finish the work.",
          tags: "wants-turn",
          on: { "turn.granted": [nudge, { guard: "sideAnswerGoesFirst", target: "ready" }], "turn.ended": closings },
        },
        working: {
          description: "The model has the turn.",
          tags: "in-turn",
          on: {
            "turn.ended": [...closings, { target: "ready", actions: "countAnswer" }],
            "turn.decided": [
              { guard: { type: "reports", params: ["complete"] }, ...end("complete") },
              { guard: { type: "reports", params: ["ask"] }, ...halt("question") },
              { guard: { type: "reports", params: ["blocked", "wait"] }, ...halt("blocked") },
              { target: "ready", actions: "countAnswer" },
            ],
            "turn.overlong": [{ guard: "atLimit", ...halt("limit") }, { actions: "countNudge" }],
            // A burst can end on a closing phrase, so it does not need the report tool.
            "turn.braked": { guard: "looping", ...halt("loop") },
          },
        },
        ready: {
          description: "It asks for the next turn. A message that gets in first takes that turn instead.",
          tags: ["wants-turn", "can-follow"],
          always: [
            { guard: "makesNoProgress", ...halt("no-progress") },
            { guard: "atLimit", ...halt("limit") },
          ],
          on: {
            "turn.granted": [
              nudge,
              {
                guard: { type: "grantedVia", params: "result" },
                target: "working",
                actions: ["countNudge", { type: "answer", params: { text: "go-on#nudge" } }],
              },
            ],
            "turn.requesting": { target: "working", actions: "countNudge" },
          },
        },
      },
    },
  },
});
