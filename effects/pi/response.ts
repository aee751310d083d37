import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { newestFirst } from "../../persistence/restore.ts";

/** The tools that the model's latest response called. */
export function toolsCalled(ctx: ExtensionContext): string[] {
  for (const entry of newestFirst(ctx.sessionManager)) {
    if (entry.type === "message" && entry.message.role === "assistant")
      return entry.message.content.flatMap((part) => (part.type === "toolCall" ? [part.name] : []));
  }
  return [];
}
