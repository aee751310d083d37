import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { sessionOf } from "./private-session.ts";

/** Ends the run, and leaves the user's queued messages for the next one. */
export function abortKeepingQueue(ctx: ExtensionContext): void {
  // Only in the TUI does `ctx.abort()` move them to the editor, where they would run into the next command typed.
  if (ctx.mode !== "tui" || !ctx.hasPendingMessages()) {
    ctx.abort();
    return;
  }
  try {
    void sessionOf(ctx).abort();
  } catch {
    // The run must end all the same, and in the editor the messages are in plain sight.
    ctx.abort();
  }
}
