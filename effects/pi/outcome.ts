import { type AssistantMessage, isContextOverflow, isRetryableAssistantError } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { RunOutcome } from "../../machines/events.ts";
import { classifyFailure } from "../../machines/rules/provider-error.ts";
import { endedInRetryDelay } from "./retry-delay.ts";

/** Providers split an answer anywhere, even inside a word, but a finished sentence stays apart from the next. */
function textOf({ content }: AssistantMessage): string {
  return content.map((block) => (block.type === "text" ? block.text.replace(/[.!?]$/, "$&\n") : "")).join("");
}

/** How a run that Pi does not call aborted really ended. */
export function outcomeOf(
  last: AssistantMessage | undefined,
  ctx: ExtensionContext,
  delaysSeconds: number[],
): RunOutcome {
  if (last?.stopReason === "aborted") return { how: "aborted" };
  if (last?.stopReason !== "error") return { how: "completed", text: last ? textOf(last) : "" };
  const retryable = isRetryableAssistantError(last) && !isContextOverflow(last, ctx.model?.contextWindow ?? 0);
  if (retryable && endedInRetryDelay(ctx)) return { how: "aborted" };
  const message = last.errorMessage ?? "the request failed without a message";
  return { how: "failed", failure: classifyFailure(message, retryable, delaysSeconds, Date.now()) };
}
