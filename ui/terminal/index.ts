import type { App } from "../../persistence/app.ts";
import { registerTheme } from "./theme.ts";

export function registerTerminal(app: App): void {
  registerTheme(app);
}
