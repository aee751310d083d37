import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { newestFirst } from "../../persistence/restore.ts";

/**
 * Pi does not report Esc in its retry delay as an abort. The sign is that it has hidden the failed response from the
 * model, which it does only before a retry. Other extensions edit the context too, so an edit counts only if it hides
 * that response and comes after `attemptEnd`, the session's last entry when the attempt ended.
 */
export function endedInRetryDelay(ctx: ExtensionContext, attemptEnd: string | null): boolean {
  const hidden = new Set<string>();
  let isAfterAttempt = true;
  for (const entry of newestFirst(ctx.sessionManager)) {
    if (entry.id === attemptEnd) isAfterAttempt = false;
    if (isAfterAttempt && entry.type === "context_edit" && entry.replacement === null) hidden.add(entry.targetId);
    if (entry.type === "message" && entry.message.role === "assistant") return hidden.has(entry.id);
  }
  return false;
}
