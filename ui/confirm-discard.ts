import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Asks before work is thrown away. Pi's own confirmation starts on Yes, where one Enter too many would agree. */
export async function confirmDiscard(ctx: ExtensionContext, title: string, message: string): Promise<boolean> {
  // An RPC client draws its own dialog, and should still be told that it is a confirmation.
  if (ctx.mode !== "tui") return ctx.ui.confirm(title, message);
  return (await ctx.ui.select(`${title}\n${message}`, ["No", "Yes"])) === "Yes";
}
