import { type AssistantMessage, isContextOverflow, isRetryableAssistantError } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RunOutcome } from "../../machines/events.ts";
import { classifyFailure } from "../../machines/rules/provider-error.ts";
import { endedInRetryDelay } from "./retry-delay.ts";

/** Providers split an answer anywhere, even inside a word, but a finished sentence stays apart from the next. */
function textOf({ content }: AssistantMessage): string {
  return content.map((block) => (block.type === "text" ? block.text.replace(/[.!?]$/, "$&\n") : "")).join("");
}

/** Pi's last request of a run. */
export interface Attempt {
  reply?: AssistantMessage;
  /** The id of the session's last entry when the attempt ended. */
  endedAt: string | null;
}

/** How a run ended, going by its last attempt alone. */
export function outcomeOf({ reply, endedAt }: Attempt, ctx: ExtensionContext, delaysSeconds: number[]): RunOutcome {
  if (reply?.stopReason === "aborted") return { how: "aborted" };
  if (reply?.stopReason !== "error") return { how: "completed", text: reply ? textOf(reply) : "" };
  const retryable = isRetryableAssistantError(reply) && !isContextOverflow(reply, ctx.model?.contextWindow ?? 0);
  if (retryable && endedInRetryDelay(ctx, endedAt)) return { how: "aborted" };
  const message = reply.errorMessage ?? "the request failed without a message";
  return { how: "failed", failure: classifyFailure(message, retryable, delaysSeconds, Date.now()) };
}
