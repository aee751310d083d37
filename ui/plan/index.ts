import type { App } from "../../persistence/app.ts";

export function planScreens(_app: App, _services: object) {
  return { reviewPlan() {} };
}
