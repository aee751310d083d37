import { setImmediate } from "node:timers/promises";
import {
  type AssistantMessage,
  type AssistantMessageEventStream,
  contentText,
  createAssistantMessageEventStream,
  createProvider,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxToolCall,
  getCurrentSystemPrompt,
  getCurrentTools,
  type Message,
  type Model,
  type Provider,
  type SimpleStreamOptions,
  type ToolCall,
  type TranscriptContext,
} from "@earendil-works/pi-ai";
import { type ModelRequest, type Script, scriptedModel } from "./script.ts";

function textOf(message: Message): string {
  if (message.role !== "assistant") return contentText(message.content);
  return message.content.map((block) => (block.type === "text" ? block.text : JSON.stringify(block))).join("\n");
}

function requestOf({ messages: transcript }: TranscriptContext): ModelRequest {
  const tools = getCurrentTools(transcript);
  const system = getCurrentSystemPrompt(transcript);
  const messages = transcript
    .filter(({ role }) => role !== "system")
    .map((message) => ({ role: message.role, text: textOf(message) }));
  const body = JSON.stringify([tools, system, messages]);
  return { system, tools: tools.map(({ name }) => name), messages, last: messages.at(-1)?.text ?? "", body };
}

async function respond(script: Script, context: TranscriptContext, signal?: AbortSignal): Promise<AssistantMessage> {
  // A real request always lets timers and I/O run.
  await setImmediate();
  try {
    const reply = await script.answer(requestOf(context), signal);
    if (reply.error) return fauxAssistantMessage([], { stopReason: "error", errorMessage: reply.error });
    const calls = (reply.calls ?? []).map(({ name, args }) => fauxToolCall(name, args as ToolCall["arguments"]));
    const stopReason = reply.cutOff ? "length" : calls.length > 0 ? "toolUse" : "stop";
    const { input, output, cacheRead = 0 } = reply.usage;
    const cost = { input: input / 1e6, output: output / 1e6, cacheRead: cacheRead / 1e7, cacheWrite: 0 };
    return {
      ...fauxAssistantMessage([...[reply.text ?? []].flat().map(fauxText), ...calls], { stopReason }),
      usage: {
        input,
        output,
        cacheRead,
        cacheWrite: 0,
        totalTokens: input + output + cacheRead,
        cost: { ...cost, total: cost.input + cost.output + cost.cacheRead },
      },
    };
  } catch (error) {
    return fauxAssistantMessage([], { stopReason: signal?.aborted ? "aborted" : "error", errorMessage: String(error) });
  }
}

/** The script as an in-process provider named "scripted". A token costs a millionth of a dollar. */
export function scriptedProvider(script: Script, contextWindow?: number): { provider: Provider; model: Model<string> } {
  const [model] = fauxProvider({
    provider: "scripted",
    api: "scripted",
    models: [scriptedModel(contextWindow)],
  }).models;

  function stream(
    asked: Model<string>,
    context: TranscriptContext,
    options?: SimpleStreamOptions,
  ): AssistantMessageEventStream {
    const events = createAssistantMessageEventStream();
    void respond(script, context, options?.signal).then((response) => {
      const message = { ...response, api: asked.api, provider: asked.provider, model: asked.id };
      const reason = message.stopReason;
      if (reason === "error" || reason === "aborted") return events.push({ type: "error", reason, error: message });
      events.push({ type: "start", partial: message });
      for (const [contentIndex, block] of message.content.entries()) {
        if (block.type === "text")
          events.push({ type: "text_delta", contentIndex, delta: block.text, partial: message });
      }
      events.push({ type: "done", reason: reason as "stop", message });
    });
    return events;
  }

  const auth = { apiKey: { name: "Scripted", resolve: async () => ({ auth: {} }) } };
  return {
    model,
    provider: createProvider({ id: "scripted", auth, models: [model], api: { stream, streamSimple: stream } }),
  };
}
