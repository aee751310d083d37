import { writeSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { NoticeLevel } from "../effects/api.ts";
import { plain } from "./text.ts";

export function notify(ctx: ExtensionContext, text: string, level: NoticeLevel = "info"): void {
  if (ctx.hasUI) ctx.ui.notify(plain(text), level);
  else if (ctx.mode === "print" && level === "info") writeStdout(`${plain(text)}\n`);
  else process.stderr.write(`${plain(text)}\n`);
}

/** Pi diverts `process.stdout` to stderr in print mode, so this writes to the descriptor, which may be a full pipe. */
function writeStdout(text: string): void {
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return;
    }
  }
}
