import {
  type Api,
  type AssistantMessage,
  type AssistantMessageEventStream,
  createAssistantMessageEventStream,
  type Model,
  type TranscriptContext,
} from "@earendil-works/pi-ai";
import { providerOf } from "../../machines/rules/account-ids.ts";

/**
 * Sends an account's request under the provider's own id, on which Pi's APIs branch, and returns the answer under the
 * account's id, by which Pi resumes a conversation and recognises an overflow.
 */
export function relay(
  model: Model<Api>,
  context: TranscriptContext,
  send: (model: Model<Api>, context: TranscriptContext) => AssistantMessageEventStream,
  redact: (text: string) => string,
): AssistantMessageEventStream {
  const [alias, original] = [model.provider, providerOf(model.provider)];
  // A swap, so that only this account's reasoning is replayed: another login's is sealed with a key it lacks.
  const swapped: Record<string, string> = { [alias]: original, [original]: alias };
  const messages = context.messages.map((message) =>
    message.role === "assistant" ? { ...message, provider: swapped[message.provider] ?? message.provider } : message,
  );
  const redacted = <T>(value: T): T =>
    JSON.parse(JSON.stringify(value), (_key, part) => (typeof part === "string" ? redact(part) : part));
  const ours = (message: AssistantMessage): AssistantMessage => ({
    ...message,
    provider: alias,
    ...(message.errorMessage && { errorMessage: redact(message.errorMessage) }),
    // Saved with the message too, and some APIs keep the provider's whole reply there.
    ...(message.diagnostics && { diagnostics: redacted(message.diagnostics) }),
  });

  const answer = send({ ...model, provider: original }, { ...context, messages });
  const events = createAssistantMessageEventStream();
  void (async () => {
    for await (const event of answer) {
      if (event.type === "done") events.push({ ...event, message: ours(event.message) });
      else if (event.type === "error") events.push({ ...event, error: ours(event.error) });
      else events.push({ ...event, partial: ours(event.partial) });
    }
    events.end(ours(await answer.result()));
  })();
  return events;
}
