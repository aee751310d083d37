import { type AssistantMessage, type Message, retryAssistantCall } from "@earendil-works/pi-ai";
import { REVIEW_REQUESTS } from "../../machines/goal/judgement.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { clip } from "../../machines/rules/format.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App, Scope } from "../api.ts";
import { hooksOf } from "../pi/hooks.ts";
import { retryPolicy } from "../pi/settings.ts";
import { bill, spent } from "../pi/usage.ts";
import { dossierOf } from "./dossier.ts";
import { reviewModel } from "./model.ts";
import { reviewTools, VERDICT_TOOL } from "./tools.ts";

/** Fewer than the usual three or four, which leaves room for the tools and the reviewer's own words. */
const CHARACTERS_PER_TOKEN = 2;
const LONGEST_DIFF = 100_000;

class ProviderError extends Error {}

function fromUser(text: string): Message {
  return { role: "user", content: [{ type: "text", text }], timestamp: Date.now() };
}

/** The gaps that the reviewer finds. Throws if it gives no verdict. */
async function review(
  app: App,
  { ctx, send, world, signal: life }: Scope,
  job: string,
  signal: AbortSignal,
): Promise<string[]> {
  const { pi } = app;
  const { cwd, modelRegistry } = ctx;
  const model = reviewModel(app, ctx);
  const tools = reviewTools(app, cwd);
  const level = pi.getThinkingLevel();
  const options = {
    ...hooksOf(ctx).options,
    signal,
    reasoning: level === "off" ? undefined : level,
    thinkingBudgets: pi.getSettings().thinkingBudgets,
    // Its own, since it shares no prefix with the session, whose WebSocket must keep the main conversation.
    sessionId: crypto.randomUUID(),
    transport: "sse" as const,
  };
  const systemPrompt = modelText("review#system", { cwd, requests: REVIEW_REQUESTS });
  const window = model.contextWindow * CHARACTERS_PER_TOKEN;
  const dossier = await dossierOf(app, world().goal.context, cwd, Math.min(LONGEST_DIFF, window / 2), signal);
  const messages = [fromUser(dossier)];
  let room = window - dossier.length;
  let requests = 0;
  let reminded = false;

  async function request(): Promise<AssistantMessage> {
    if (requests++ === REVIEW_REQUESTS) throw new Error(`it used all of its ${REVIEW_REQUESTS} requests`);
    // At a limit, the chart answers this by ending the review.
    send({ type: "review.requesting", job });
    signal.throwIfAborted();
    const context = { systemPrompt, messages: [...messages], tools: tools.declared };
    const response = await modelRegistry.streamSimple(model, context, options).result();
    if (!life.aborted) bill(pi, "review", { provider: response.provider, id: response.model }, response.usage);
    send(spent(response.usage));
    return response;
  }

  for (;;) {
    const response = await retryAssistantCall(request, retryPolicy(pi), signal);
    if (response.stopReason === "error" || response.stopReason === "aborted")
      throw new ProviderError(`the review failed: ${response.errorMessage}`);
    if (response.stopReason === "length") throw new Error("its answer was cut off at the output limit");
    messages.push(response);

    const calls = response.content.filter((block) => block.type === "toolCall");
    const verdicts: string[][] = [];
    for (const call of calls) {
      const outcome = await tools.run(call, signal);
      if ("gaps" in outcome) {
        verdicts.push(outcome.gaps);
        continue;
      }
      const text =
        outcome.text.length <= room
          ? outcome.text
          : `${clip(outcome.text, Math.max(200, room))}\n${modelText("review#no-room")}`;
      room -= text.length;
      const content = [{ type: "text" as const, text }];
      messages.push({
        role: "toolResult",
        toolCallId: call.id,
        toolName: call.name,
        content,
        isError: outcome.isError,
        timestamp: Date.now(),
      });
    }
    if (verdicts.length > 0) return verdicts.flat();

    if (calls.length === 0 && reminded)
      throw new Error(`the reviewer did not call ${VERDICT_TOOL}, even after a reminder`);
    reminded ||= calls.length === 0;
    if (calls.length === 0 || room <= 0 || requests === REVIEW_REQUESTS - 1)
      messages.push(fromUser(modelText("review#remind")));
  }
}

export async function reviewClaim(app: App, scope: Scope, job: string, signal: AbortSignal): Promise<void> {
  try {
    const gaps = await review(app, scope, job, signal);
    if (!signal.aborted) scope.send({ type: "review.done", job, gaps });
  } catch (error) {
    const cause = error instanceof ProviderError ? "provider" : "no-verdict";
    if (!signal.aborted) scope.send({ type: "review.failed", job, cause, message: messageOf(error) });
  }
}
