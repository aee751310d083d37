import type { App, GoalServices } from "../../persistence/app.ts";
import type { Briefing } from "../briefing.ts";
import type { Guard } from "../guard/index.ts";

export function semanticEffects(_app: App, _shared: { briefing: Briefing; goals: GoalServices; guard: Guard }) {
  return { handlers: { applyPatch() {}, checkProject() {} }, services: {} };
}
