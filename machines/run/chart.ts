import { setup } from "xstate";
import { narrow, updater } from "../context.ts";
import { type Decision, UNCLAIMED } from "../decision.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Failure, Heard, RunOutcome } from "../events.ts";
import { type Awaiting, endJob, jobActions, type OfJob } from "../job.ts";
import { BRAKES, type Brakes, countCall, isRepeat, NO_TALLY, type Tally, type ToolCallDone } from "./tally.ts";

type RunEvent = Heard<
  | { type: "pi.ready" }
  | ({ type: "run.unstarted"; failure: Failure } & OfJob)
  | { type: "request.starting"; canReport: boolean }
  | ({ type: "tool.done" } & ToolCallDone)
  /** `alone` is false when the response made other tool calls too. */
  | { type: "report"; decision: Decision; alone: boolean }
  | { type: "report.failed"; message: string }
  // From the orchestrator.
  | { type: "report.unclaimed" }
  | { type: "turn.withheld"; yielding: boolean }
>;

export interface RunEffects {
  /** Lets the report tool return. */
  release: { terminate: boolean };
  abortRun: undefined;
}

type Run = Awaiting & { brakes: Brakes; tally: Tally; reportCameAlone: boolean };

const update = updater<Run, RunEvent>();
const goOn = { type: "release", params: { terminate: false } } as const;
const terminate = { type: "release", params: { terminate: true } } as const;
const secondReport = { actions: [{ type: "answer", params: { text: "turn#already-decided" } }, goOn] } as const;
/** The turn was over when `/compact` aborted the run. */
const nothingInterrupted = { guard: { type: "ended", params: "compacting" }, target: "#run.idle" } as const;

/** Mirrors Pi's run, and turns its raw events into news for the workflows. It is never saved. */
export const runChart = setup({
  types: { context: {} as Run, events: {} as RunEvent },
  guards: {
    startsRun: ({ event }) => narrow(event, "turn.granted").via === "run",
    ended: ({ event }, how: RunOutcome["how"]) => narrow(event, "run.settled").outcome.how === how,
    cannotReport: ({ event }) => !narrow(event, "request.starting").canReport,
    overlong: ({ context }) => context.tally.requests >= context.brakes.requestsPerTurn,
    looping: ({ context: { tally, brakes }, event }) =>
      isRepeat(tally, narrow(event, "tool.done")) && tally.repeats + 1 >= brakes.repeats,
    reportsKeepFailing: ({ context: { tally, brakes } }) => tally.failedReports + 1 >= brakes.failedReports,
    // Pi honours `terminate` only if every call of the response returns it.
    canEndQuietly: ({ context }) => context.reportCameAlone,
    endsByItself: ({ context, event }) => context.reportCameAlone && !event.userWaiting,
    yields: ({ event }) => narrow(event, "turn.withheld").yielding,
  },
  actions: {
    ...declareEffects<RunEffects>("release", "abortRun"),
    ...jobActions("run"),
    resetTally: update((run) => Object.assign(run, { tally: NO_TALLY })),
    countRequest: update((run) => run.tally.requests++),
    countCall: update((run, event) => countCall(run.tally, narrow(event, "tool.done"))),
    countFailedReport: update((run) => run.tally.failedReports++),
    noteOtherCalls: update((run, event) => Object.assign(run, { reportCameAlone: narrow(event, "report").alone })),
  },
}).createMachine({
  id: "run",
  context: { brakes: BRAKES, tally: NO_TALLY, reportCameAlone: true, job: null },
  initial: "opening",
  on: { "work.started": { actions: "resetTally" } },
  states: {
    opening: {
      description: "Pi is still loading the session.",
      tags: "busy",
      on: { "pi.ready": "idle", "run.started": "running" },
    },
    idle: {
      description: "Pi is at rest, so the next turn can be granted.",
      on: { "turn.granted": { guard: "startsRun", target: "starting" }, "run.started": "running" },
    },
    starting: {
      description: "We have asked Pi for a run.",
      tags: "busy",
      initial: "wanted",
      entry: "openJob",
      exit: endJob,
      on: {
        "run.unstarted": {
          target: "idle",
          actions: { type: "tell", params: ({ event }) => ({ type: "turn.failed", failure: event.failure }) },
        },
      },
      states: {
        wanted: {
          description: "It is still wanted.",
          on: { "run.started": "#run.running", "run.orphaned": "unwanted", "run.halted": "unwanted" },
        },
        unwanted: {
          description: "Its workflow has stopped, but a sent message cannot be taken back.",
          on: { "run.started": "#run.stopping" },
        },
      },
    },
    running: {
      description: "A run is under way, ours or the user's.",
      tags: "busy",
      initial: "working",
      on: {
        "run.halted": "stopping",
        "request.starting": [
          {
            guard: "overlong",
            target: ".working",
            actions: [
              { type: "tell", params: ({ context }) => ({ type: "turn.overlong", worked: context.tally.worked }) },
              tell({ type: "turn.requesting" }),
              "resetTally",
              "countRequest",
            ],
          },
          {
            guard: "cannotReport",
            target: ".working",
            actions: [
              "countRequest",
              tell({ type: "turn.requesting" }),
              tell({ type: "turn.unreportable", detail: "" }),
            ],
          },
          { target: ".working", actions: ["countRequest", tell({ type: "turn.requesting" })] },
        ],
        "run.settled": [
          {
            guard: { type: "ended", params: "aborted" },
            target: "idle",
            actions: tell({ type: "user.escaped" }),
          },
          {
            guard: { type: "ended", params: "compacting" },
            target: "idle",
            actions: tell({ type: "turn.interrupted" }),
          },
          {
            guard: { type: "ended", params: "failed" },
            target: "idle",
            // The tally stays, or a provider that fails now and then would let a turn run for ever.
            actions: {
              type: "tell",
              params: ({ event }) => ({
                type: "turn.failed",
                failure: (event.outcome as { failure: Failure }).failure,
              }),
            },
          },
          {
            target: "idle",
            actions: [
              {
                type: "tell",
                params: ({ context, event }) => ({
                  type: "turn.ended",
                  text: (event.outcome as { text: string }).text,
                  worked: context.tally.worked,
                }),
              },
              "resetTally",
            ],
          },
        ],
      },
      states: {
        working: {
          description: "The model is answering or using tools.",
          on: {
            "run.orphaned": "#run.stopping",
            "tool.done": [
              {
                guard: "looping",
                actions: {
                  type: "tell",
                  params: ({ event }) => ({ type: "turn.looping", detail: event.name }),
                },
              },
              { actions: "countCall" },
            ],
            "report.failed": [
              {
                guard: "reportsKeepFailing",
                actions: {
                  type: "tell",
                  params: ({ event }) => ({ type: "turn.unreportable", detail: event.message }),
                },
              },
              { actions: "countFailedReport" },
            ],
            "report.unclaimed": { actions: [{ type: "answer", params: { text: UNCLAIMED } }, goOn] },
            report: {
              target: "deciding",
              actions: [
                {
                  type: "tell",
                  params: ({ context, event: { decision } }) => ({
                    type: "turn.decided",
                    decision,
                    worked: context.tally.worked,
                  }),
                },
                "noteOtherCalls",
                "resetTally",
              ],
            },
          },
        },
        deciding: {
          description: "The report tool waits to hear whether the run goes on.",
          on: {
            "turn.granted": { target: "continuing", actions: goOn },
            "run.halted": [{ guard: "endsByItself" }, { target: "#run.stopping", actions: terminate }],
            "turn.withheld": [
              { guard: "canEndQuietly", target: "closing", actions: terminate },
              { guard: "yields", target: "yielding", actions: terminate },
              { target: "#run.stopping", actions: terminate },
            ],
          },
        },
        continuing: {
          description: "The report's result carries the run into the next turn.",
          on: {
            "run.orphaned": "#run.stopping",
            "tool.done": { actions: "countCall" },
            report: secondReport,
          },
        },
        yielding: {
          description: "Other tool calls came with the report. They finish, then the user's queued message goes.",
          on: {
            "report.unclaimed": secondReport,
            "run.settled": nothingInterrupted,
            "run.orphaned": "#run.stopping",
            "work.started": { target: "#run.stopping", actions: "resetTally" },
          },
        },
        closing: {
          description: "The run ends here, unless a message is queued.",
          on: { "run.settled": nothingInterrupted },
        },
      },
    },
    stopping: {
      description: "We have aborted the run, so its end is not the user's Esc.",
      tags: "busy",
      entry: "abortRun",
      on: { "run.settled": { target: "idle", actions: tell({ type: "turn.lost" }) } },
    },
  },
});
