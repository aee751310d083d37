import type { App } from "../api.ts";
import { registerInstructions } from "./instructions.ts";
import { registerPointers } from "./pointers.ts";
import { registerReminders } from "./reminders.ts";

export function registerGuidance(app: App): void {
  registerReminders(app);
  registerPointers(app);
  registerInstructions(app);
}
