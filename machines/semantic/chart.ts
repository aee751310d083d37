import { type Static, Type } from "typebox";
import { setup } from "xstate";
import { Nullable, narrow, updater } from "../context.ts";
import { declareEffects, tell } from "../effects.ts";
import type { Heard } from "../events.ts";
import { Awaiting, job, jobActions, type OfJob } from "../job.ts";

/** What the host has shown the model, by the ids that it issued. */
const Disclosures = Type.Object({
  /** `digest` is of the content that the model last saw, or null if it has seen only the name. */
  documents: Type.Record(Type.String(), Type.Object({ path: Type.String(), digest: Nullable(Type.String()) })),
  /** Each in a few words, as in "npm test passed". */
  observations: Type.Record(Type.String(), Type.String()),
});
export type Disclosures = Static<typeof Disclosures>;

export const Semantic = Type.Object({
  ...Disclosures.properties,
  ...Awaiting.properties,
  /** The project's check has not passed since the last patch. */
  unproven: Type.Boolean(),
});
export type Semantic = Static<typeof Semantic>;

type SemanticEvent = Heard<
  | { type: "semantic.enter" }
  | { type: "semantic.leave" }
  /** The host answered a well-formed call on the spot. */
  | ({ type: "semantic.answered" } & Partial<Disclosures>)
  | { type: "semantic.malformed" }
  | { type: "semantic.verify" }
  | { type: "semantic.proposed"; summary: string; diff: string }
  | (JobResult & OfJob)
>;

type JobResult =
  | { type: "semantic.approved" }
  | ({ type: "semantic.applied" } & Partial<Disclosures>)
  | ({ type: "semantic.checked"; passed: boolean } & Partial<Disclosures>)
  /** The user declined, a file had changed or could not be written, or the run was aborted. If `final`, the run ends. */
  | { type: "semantic.refused"; reason: string; final?: boolean };

export interface SemanticEffects {
  syncTools: undefined;
  reviewPatch: OfJob & { summary: string; diff: string };
  applyPatch: OfJob;
  checkProject: OfJob;
}

const BLANK: Semantic = { documents: {}, observations: {}, job: null, unproven: false };
const UNREPAIRED = "The model's semantic call was malformed again after one repair";

const update = updater<Semantic, SemanticEvent>();
const reviewing = job("reviewPatch", ({ event }: { context: Semantic; event: SemanticEvent }) => {
  const { summary, diff } = narrow(event, "semantic.proposed");
  return { summary, diff };
});

export const semanticChart = setup({
  types: { context: {} as Semantic, events: {} as SemanticEvent },
  actions: {
    ...declareEffects<SemanticEffects>("syncTools", "reviewPatch", "applyPatch", "checkProject"),
    ...jobActions("semantic"),
    forget: update((semantic) => Object.assign(semantic, BLANK)),
    disclose: update((semantic, event) => {
      const { documents, observations } = event as Partial<Disclosures>;
      Object.assign(semantic.documents, documents);
      Object.assign(semantic.observations, observations);
    }),
    awaitProof: update((semantic) => Object.assign(semantic, { unproven: true })),
    noteProof: update((semantic, event) => {
      if ("passed" in event && event.passed) semantic.unproven = false;
    }),
  },
}).createMachine({
  id: "semantic",
  context: BLANK,
  initial: "off",
  states: {
    off: { description: "The model has its usual tools.", on: { "semantic.enter": "on" } },
    on: {
      description: "The model can only state intents and propose patches.",
      tags: "locks-tools",
      initial: "listening",
      entry: "syncTools",
      exit: "syncTools",
      on: { "semantic.leave": { target: "off", actions: "forget" } },
      states: {
        listening: {
          description: "The host waits for the model's next call.",
          initial: "sound",
          on: {
            "semantic.answered": { target: ".sound", actions: "disclose" },
            "semantic.verify": "acting.verifying",
            "semantic.proposed": "acting",
          },
          states: {
            sound: { description: "The last call was well formed.", on: { "semantic.malformed": "flawed" } },
            flawed: {
              description: "A call was malformed, and the model has yet to hear why.",
              on: { "turn.requesting": "repairing" },
            },
            repairing: {
              description: "The model has one response in which to repair it.",
              on: {
                "user.message": "sound",
                "semantic.malformed": {
                  target: "sound",
                  actions: [
                    { type: "notice", params: { text: `${UNREPAIRED}, so the run was stopped.`, level: "error" } },
                    tell({ type: "fault", message: UNREPAIRED }),
                    tell({ type: "run.orphaned" }),
                  ],
                },
              },
            },
          },
        },
        acting: {
          description: "The host acts on one call, which waits for the outcome.",
          initial: "reviewing",
          on: {
            "semantic.refused": "listening",
            fault: "listening",
            restored: "listening",
          },
          states: {
            reviewing: {
              description: "The user reads the diff.",
              ...reviewing,
              on: { "semantic.approved": "applying" },
            },
            applying: {
              description: "The patch is written whole or not at all, and only over the files as they were disclosed.",
              ...job("applyPatch"),
              on: {
                "semantic.applied": { target: "verifying", actions: ["disclose", "awaitProof"] },
              },
            },
            verifying: {
              description: "The project's check is running.",
              ...job("checkProject"),
              on: {
                "semantic.checked": {
                  target: "#semantic.on.listening",
                  actions: ["disclose", "noteProof"],
                },
              },
            },
          },
        },
      },
    },
  },
});
