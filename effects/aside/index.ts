import type { App, GoalServices } from "../../persistence/app.ts";
import type { Briefing } from "../briefing.ts";
import type { Guard } from "../guard/index.ts";
import { watchDelivery } from "./delivery.ts";

export function asideEffects(app: App, _shared: { briefing: Briefing; goals: GoalServices; guard: Guard }) {
  return { handlers: watchDelivery(app), services: {} };
}
