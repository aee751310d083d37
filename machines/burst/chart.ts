import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Amount, narrow, updater } from "../context.ts";
import type { Decision } from "../decision.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";
import { Loop, newLoop } from "../loop/context.ts";
import { countIdleness, type LoopEffects, type LoopEvent, loopActions, loopGuards, recordStop } from "../loop/setup.ts";
import * as loop from "../loop/states.ts";
import { type Closing, closingOf } from "../rules/closing.ts";
import { clip } from "../rules/format.ts";
import type { StopCause } from "../stops.ts";

export const IDLE_NUDGES = 2;

export const Burst = Type.Object({
  ...Loop.properties,
  id: Type.String(),
  /** The turns used, and the one under way. A run from before the burst is no nudge. */
  nudges: Amount,
});
export type Burst = Static<typeof Burst>;

type BurstEvent = Heard<LoopEvent | { type: "burst.start"; id: string; limit: number } | { type: "burst.stop" }>;

const NO_BURST: Burst = { ...newLoop(0), id: "", nudges: 0 };

/** A report's evidence, or an answer's last paragraph. */
function lastWords(event: BurstEvent): string {
  if (event.type === "turn.decided") return event.decision.evidence;
  return (
    narrow(event, "turn.ended")
      .text.trim()
      .split(/\n\s*\n/)
      .at(-1) ?? ""
  );
}

function countNudge(burst: Burst): void {
  burst.nudges = Math.min(burst.limits.turns, burst.used.turns + 1);
}

function useTurn(burst: Burst, event: BurstEvent): void {
  burst.used.turns = burst.nudges;
  burst.cue = "continue";
  countIdleness(burst, "worked" in event && event.worked);
}

const update = updater<Burst, BurstEvent>();
const announce = { type: "announce", params: { workflow: "burst" } } as const;
const stopped = tell({ type: "work.stopped" });
const quoting = (cause: StopCause) => ({ type: "stopWithLastWords", params: cause }) as const;
const giveWay = (cause: StopCause) => ({ target: "#burst.off", actions: [loop.stop(cause), announce] }) as const;
const finish = { target: "#burst.off", actions: [quoting("done"), announce] } as const;
/** A message that is queued may be the answer, so the run is not halted. */
const ask = { target: "#burst.off", actions: [quoting("asked"), announce, stopped] } as const;
const closings = [
  { guard: { type: "closes", params: "done" }, ...finish },
  { guard: { type: "closes", params: "question" }, ...ask },
] as const;

const nudge = ({ context }: { context: Burst }) => ({ text: context.cue === "retry" ? "go-on#retry" : "go-on#nudge" });
const { starting, ready } = loop.asking({ opening: nudge, acknowledgement: nudge });

export const burstChart = setup({
  types: { context: {} as Burst, events: {} as BurstEvent },
  guards: {
    ...loopGuards(IDLE_NUDGES),
    closes: ({ event }, closing: Closing) => closingOf(narrow(event, "turn.ended").text) === closing,
    reports: ({ event }, statuses: Decision["status"][]) =>
      statuses.includes(narrow(event, "turn.decided").decision.status),
    anotherTookOver: ({ event }) => narrow(event, "work.started").by !== "burst",
  },
  actions: {
    ...declareEffects<LoopEffects>("setTimer"),
    ...loopActions("burst"),
    begin: update((burst, event) => {
      const { id, limit } = narrow(event, "burst.start");
      Object.assign(burst, newLoop(limit), { id, nudges: 0 });
    }),
    countNudge: update(countNudge),
    useTurn: update(useTurn),
    endEarlierRun: update((burst) => Object.assign(burst.used, { turns: burst.nudges })),
    countOverlongTurn: update((burst, event) => {
      useTurn(burst, event);
      countNudge(burst);
    }),
    stopWithLastWords: update((burst, event, cause: StopCause) =>
      recordStop(burst, cause, clip(lastWords(event), 500), event.at),
    ),
  },
}).createMachine({
  id: "burst",
  context: NO_BURST,
  initial: "off",
  states: {
    off: {
      description: "Only the user starts a burst.",
      on: { "burst.start": { target: "on", actions: ["begin", tell({ type: "work.started", by: "burst" })] } },
    },
    on: {
      description: "Each answer is followed by a nudge.",
      tags: ["loop", "busy"],
      initial: "starting",
      on: {
        ...loop.whileOn,
        "burst.stop": loop.stopFor("turned-off"),
        "work.stopped": loop.stopFor("turned-off"),
        "work.forbidden": loop.stopFor("replaced"),
        "work.started": { guard: "anotherTookOver", ...giveWay("replaced") },
        "handoff.started": giveWay("replaced"),
        restored: giveWay("reopened"),
      },
      states: {
        // The user's own run may finish the work.
        starting: { ...starting, on: { ...starting.on, "turn.ended": [...closings, { actions: "endEarlierRun" }] } },
        turn: {
          description:
            "The model has the turn. It can end the burst with a closing phrase, so it needs no report tool.",
          tags: "in-turn",
          initial: "working",
          entry: "countNudge",
          on: {
            ...loop.duringTurn,
            "turn.ended": [...closings, { target: "ready", actions: "useTurn" }],
            "turn.decided": [
              { guard: { type: "reports", params: ["complete"] }, ...finish },
              { guard: { type: "reports", params: ["ask"] }, ...ask },
              {
                guard: { type: "reports", params: ["blocked", "wait"] },
                target: "#stopped",
                actions: quoting("stuck"),
              },
              { target: "ready", actions: "useTurn" },
            ],
          },
          states: { working: loop.working, prompting: loop.prompting },
        },
        ready,
        waiting: loop.waiting,
      },
    },
    stopped: {
      id: "stopped",
      description: "The user, a limit, a brake or an error has stopped it.",
      entry: [loop.halt, stopped, announce],
      always: "off",
    },
  },
});
