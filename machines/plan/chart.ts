import { Type } from "typebox";
import { setup } from "xstate";
import { declareEffects } from "../effects.ts";
import type { Heard } from "../events.ts";

export const Plan = Type.Object({});

export type PlanEffects = Record<never, never>;

export const planChart = setup({
  types: { events: {} as Heard<never> },
  actions: declareEffects<PlanEffects>(),
}).createMachine({ id: "plan", initial: "off", states: { off: { description: "Not in use." } } });
