import {
  type AssistantMessage,
  type Context,
  contentText,
  isContextOverflow,
  type Message,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { clip } from "../../machines/rules/format.ts";
import type { ChatName, Exchange } from "../../persistence/chats.ts";
import { modelText } from "../../persistence/resources.ts";
import type { Scope } from "../api.ts";
import { hooksOf } from "../pi/hooks.ts";
import { bill } from "../pi/usage.ts";
import { btwPrompt, sidePrompt } from "./prompt.ts";

export interface Asking {
  chat: ChatName;
  earlier: Exchange[];
  question: string;
  signal: AbortSignal;
  /** Given the whole text so far. */
  onText(text: string): void;
  onCost(dollars: number): void;
}

const STOPPED = "The answer was stopped. Ask again when you want it.";
/** Gateways route by it, and `/side` shares no prefix with the main session. */
const SIDE_SESSION = crypto.randomUUID();

function refusalsOf({ content }: AssistantMessage): Message[] {
  return content
    .filter((block) => block.type === "toolCall")
    .map(({ id, name }) => ({
      role: "toolResult",
      toolCallId: id,
      toolName: name,
      content: [{ type: "text", text: modelText("aside#no-tools") }],
      isError: true,
      timestamp: Date.now(),
    }));
}

function failureOf(response: AssistantMessage, chat: ChatName, contextWindow: number): string {
  if (isContextOverflow(response, contextWindow))
    return `This is too long for the model. Shorten the question${chat === "btw" ? ", /compact first, or use /side" : ""}.`;
  const reason = clip(response.errorMessage ?? "no reason given", 300).replace(/\.$/, "");
  return `The provider failed: ${reason}. Ask again, or check /model and /login.`;
}

/** Asks the session's model. Throws a message that says what to do. */
export async function answer(pi: ExtensionAPI, scope: Scope, asking: Asking): Promise<string> {
  const { chat, earlier, question, signal } = asking;
  const { model, modelRegistry, sessionManager } = scope.ctx;
  if (!model) throw new Error("No model is selected. Choose one with /model.");
  const { thinkingBudgets } = pi.getSettings();
  const level = pi.getThinkingLevel();

  const request = async (context: Context): Promise<AssistantMessage> => {
    if (signal.aborted) throw new Error(STOPPED);
    const stream = modelRegistry.streamSimple(model, context, {
      ...hooksOf(scope.ctx).options,
      signal,
      // Providers key their caches on these, and on the tool choice, which is why that is not "none".
      reasoning: level === "off" ? undefined : level,
      thinkingBudgets,
      sessionId: chat === "btw" ? sessionManager.getSessionId() : SIDE_SESSION,
      // A session's WebSocket remembers its last request, and that must stay the main one.
      transport: "sse",
    });
    for await (const event of stream)
      if (event.type === "text_delta") asking.onText(contentText(event.partial.content, ""));
    const response = await stream.result();
    const { usage, provider, stopReason } = response;
    asking.onCost(usage.cost.total);
    if (!scope.signal.aborted) bill(pi, chat, { provider, id: response.model }, usage);
    if (signal.aborted || stopReason === "aborted") throw new Error(STOPPED);
    if (stopReason === "error") throw new Error(failureOf(response, chat, model.contextWindow));
    return response;
  };

  const prompt =
    chat === "btw" ? await btwPrompt(earlier, question, scope, signal) : sidePrompt(earlier, question, model);
  let response = await request(prompt);
  const refusals = refusalsOf(response);
  if (refusals.length > 0) {
    asking.onText("");
    response = await request({ ...prompt, messages: [...prompt.messages, response, ...refusals] });
  }
  if (refusalsOf(response).length > 0)
    throw new Error(
      "The model twice tried to use a tool, and none runs here. Reword the question, or ask in the main conversation.",
    );
  const text = contentText(response.content, "").trim();
  if (!text) throw new Error("The model gave an empty answer. Ask again, or try another with /model.");
  return response.stopReason === "length" ? `${text}\n\n${modelText("aside#cut-off")}` : text;
}
