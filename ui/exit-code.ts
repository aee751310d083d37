import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

/** Sets the exit code of a print or JSON run. */
export function setExitCode(ctx: ExtensionContext, code: number): void {
  if (ctx.hasUI) return;
  process.exitCode = code;
  // Pi replaces the code with 1 after an aborted request, which is how a limit stops a run.
  process.once("exit", (piCode) => {
    if (piCode <= 3) process.exitCode = code;
  });
}
