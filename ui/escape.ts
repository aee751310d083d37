import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isKeyRelease, matchesKey } from "@earendil-works/pi-tui";

/** While Pi is idle it has nothing to abort, so Esc reaches us only as a key. Returns a function that stops listening. */
export function onEscape(ctx: ExtensionContext, listener: () => void): () => void {
  if (ctx.mode !== "tui") return () => {};
  return ctx.ui.onTerminalInput((data) => {
    if (matchesKey(data, "escape") && !isKeyRelease(data)) listener();
    return undefined;
  });
}
