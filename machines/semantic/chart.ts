import { Type } from "typebox";
import { setup } from "xstate";
import { declareEffects } from "../effects.ts";
import type { Heard } from "../events.ts";

export const Semantic = Type.Object({});

export type SemanticEffects = Record<never, never>;

export const semanticChart = setup({
  types: { events: {} as Heard<never> },
  actions: declareEffects<SemanticEffects>(),
}).createMachine({ id: "semantic", initial: "off", states: { off: { description: "Not in use." } } });
