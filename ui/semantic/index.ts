import type { App } from "../../persistence/app.ts";

export function semanticScreens(_app: App, _services: object) {
  return { reviewPatch() {} };
}
