import type { App } from "../../persistence/app.ts";

export function asideScreens(_app: App, _services: object) {
  return {};
}
