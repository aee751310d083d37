import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../../persistence/app.ts";

export interface Guard {
  /** Null if the command may run, else the refusal for the user. Confirms as for the model's own commands. */
  vetCommand(command: string, ctx: ExtensionContext): Promise<string | null>;
}

export function registerGuard(_app: App): Guard {
  return { vetCommand: async () => null };
}
