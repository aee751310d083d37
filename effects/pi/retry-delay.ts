import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { newestFirst } from "../../persistence/restore.ts";

/** Esc in Pi's retry delay is not reported as an abort. Its sign is that the failed attempt was just hidden. */
export function endedInRetryDelay(ctx: ExtensionContext): boolean {
  for (const { type } of newestFirst(ctx.sessionManager)) {
    if (type === "context_edit" || type === "message") return type === "context_edit";
  }
  return false;
}
