import { Type } from "typebox";
import { assign, setup } from "xstate";
import { declareEffects } from "../../machines/effects.ts";
import { Awaiting, job, jobActions } from "../../machines/job.ts";
import { workflow } from "../../machines/workflow.ts";

// All that a new workflow puts in machines/: this one brews tea, and then tells the model.

const chart = setup({
  actions: {
    ...declareEffects("brew"),
    ...jobActions("tea"),
    countCup: assign({ cups: ({ context }) => context.cups + 1 }),
  },
}).createMachine({
  id: "tea",
  context: { job: null, cups: 0 },
  initial: "off",
  states: {
    off: { description: "The kettle is cold.", on: { "tea.start": "brewing" } },
    brewing: {
      description: "It brews.",
      tags: "busy",
      ...job("brew"),
      on: { "tea.brewed": { target: "ready", actions: "countCup" }, "tea.stop": "off", restored: "off", fault: "off" },
    },
    ready: {
      description: "It asks for a turn in which to say so.",
      tags: ["wants-turn", "busy"],
      on: {
        "turn.granted": { target: "off", actions: { type: "startTurn", params: { asUser: "Tea is ready." } } },
        restored: "off",
        fault: "off",
      },
    },
  },
});

export const tea = workflow({
  chart,
  schema: Type.Object({ ...Awaiting.properties, cups: Type.Number() }),
  effects: {},
  priority: 35,
  imposes: (tea) => tea.matches("brewing") && { conditions: ["turns-taken"], reason: "The tea is brewing." },
  excludedBy: { "tea.start": ["read-only"] },
  movesWithHandoff: () => true,
  status: ({ value, context }) => ({ tea: { state: value, cups: context.cups } }),
  summary: ({ context }) => `Cups of tea: ${context.cups}`,
  headline: (state) => (state === "brewing" ? { tone: "running", text: "Tea brewing" } : undefined),
});
