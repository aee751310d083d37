import { contentText, retryAssistantCall } from "@earendil-works/pi-ai";
import {
  buildSessionProjection,
  convertToLlm,
  type ExtensionContext,
  serializeConversation,
} from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import { redactSecrets } from "../../machines/rules/secrets.ts";
import { modelText } from "../../persistence/resources.ts";
import { newestFirst } from "../../persistence/restore.ts";
import type { App, Scope } from "../api.ts";
import { retryPolicy } from "../pi/settings.ts";
import { bill, spent } from "../pi/usage.ts";

/** Fewer than the usual four, so that code and CJK text fit too. */
const BYTES_PER_TOKEN = 3;
const INSTRUCTION_TOKENS = 600;
const UNCHANGED = "This session is as it was.";

/** Names the conversation as it stands, or null if there is none. */
function basisOf(ctx: ExtensionContext, focus: string): string | null {
  for (const entry of newestFirst(ctx.sessionManager)) if (entry.type === "message") return `${entry.id} ${focus}`;
  return null;
}

/** Keeps the start, which holds the request or the last summary, and more of the end. */
function shortened(text: string, tokens: number): string {
  const kept = Math.floor((text.length * tokens * BYTES_PER_TOKEN) / Buffer.byteLength(text));
  if (kept >= text.length) return text;
  const head = Math.floor(kept / 4);
  return `${text.slice(0, head)}\n\n${modelText("handoff#gap")}\n\n${text.slice(head - kept)}`.toWellFormed();
}

async function writeDocument(
  { pi, settings }: App,
  { ctx, send }: Scope,
  focus: string,
  signal: AbortSignal,
): Promise<string> {
  const { model, modelRegistry, sessionManager } = ctx;
  if (!model) throw new Error("Handoff failed: no model is selected.");
  const maxTokens = Math.min(settings.current.handoffMaxTokens, model.maxTokens, Math.floor(model.contextWindow / 2));
  const messages = convertToLlm(buildSessionProjection(sessionManager.getBranch()).messages);
  const room = model.contextWindow - maxTokens - INSTRUCTION_TOKENS - focus.length;
  const content = modelText("handoff#request", {
    conversation: shortened(serializeConversation(messages), room),
    focus: focus && modelText("handoff#focus", { focus }),
    words: Math.floor(maxTokens / 3),
  });
  const request = {
    systemPrompt: modelText("handoff#system"),
    messages: [{ role: "user" as const, content, timestamp: Date.now() }],
  };
  const response = await retryAssistantCall(
    () => modelRegistry.streamSimple(model, request, { maxTokens, signal, cacheRetention: "none" }).result(),
    retryPolicy(pi),
    signal,
  );
  signal.throwIfAborted();

  const { usage, stopReason, errorMessage } = response;
  bill(pi, "handoff", model, usage);
  send(spent(usage));
  if (stopReason === "error" || stopReason === "aborted")
    throw new Error(`Handoff failed at the provider: ${errorMessage}.`);
  if (stopReason === "length")
    throw new Error(`The handoff summary was cut off at ${maxTokens} tokens. Raise handoffMaxTokens.`);
  const document = contentText(response.content).trim();
  if (!document) throw new Error("The model returned a blank handoff summary. Try /handoff again.");
  return redactSecrets(focus ? `${document}\n\n## Focus\n\n${focus}` : document);
}

export async function draftHandoff(app: App, scope: Scope, job: string): Promise<void> {
  const signal = scope.job(job);
  const { focus, draft } = scope.world().handoff.context;
  const basis = basisOf(scope.ctx, focus);
  try {
    if (basis === null) throw new Error("There is no conversation to hand off yet.");
    const document = draft?.basis === basis ? draft.document : await writeDocument(app, scope, focus, signal);
    scope.send({ type: "handoff.drafted", job, document, basis });
  } catch (error) {
    scope.send({ type: "handoff.failed", job, message: `${messageOf(error)} ${UNCHANGED}` });
  }
}
