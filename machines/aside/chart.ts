import { Type } from "typebox";
import { setup } from "xstate";
import { declareEffects } from "../effects.ts";
import type { Heard } from "../events.ts";

export const Aside = Type.Object({});

export type AsideEffects = Record<never, never>;

export const asideChart = setup({
  types: { events: {} as Heard<never> },
  actions: declareEffects<AsideEffects>(),
}).createMachine({ id: "aside", initial: "off", states: { off: { description: "Not in use." } } });
