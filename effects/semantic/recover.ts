import { existsSync, readdirSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { projectFile } from "../../persistence/project-store.ts";
import type { App } from "../api.ts";

/** Where a patch is noted while it is being written. */
export const notesOf = (cwd: string): string => projectFile(cwd, "patches");

/** For every session of the project, in the mode or not: the one that crashed may never be opened again. */
export async function recoverPatches({ notify }: App, ctx: ExtensionContext): Promise<void> {
  const notes = notesOf(ctx.cwd);
  if (!existsSync(notes) || readdirSync(notes).length === 0) return;
  const { undoInterrupted } = await import("./write.ts");
  for (const left of undoInterrupted(notes)) {
    const except = left.length > 0 ? `, except in what has changed since: ${left.join(", ")}` : "";
    notify(ctx, `Pi ended while it was writing a patch. The patch has been undone${except}.`, "warning");
  }
}
