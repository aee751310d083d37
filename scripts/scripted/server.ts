import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ModelRequest, Script } from "./script.ts";

interface Payload extends Record<string, unknown> {
  tools?: { function: { name: string } }[];
  messages: { role: string; content: string | { text?: string }[] | null; tool_calls?: unknown }[];
}

function requestOf(payload: Payload, headers: IncomingMessage["headers"]): ModelRequest {
  const all = payload.messages.map(({ role, content, tool_calls }) => ({
    role: role === "tool" ? "toolResult" : role === "developer" ? "system" : role,
    text:
      (Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "")) +
      (tool_calls ? JSON.stringify(tool_calls) : ""),
  }));
  const messages = all.filter(({ role }) => role !== "system");
  return {
    system: all.find(({ role }) => role === "system")?.text ?? "",
    tools: payload.tools?.map((tool) => tool.function.name) ?? [],
    messages,
    last: messages.at(-1)?.text ?? "",
    body: JSON.stringify([payload.tools ?? [], payload.messages]),
    http: { headers, payload },
  };
}

async function respond(script: Script, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  const reply = await script.answer(requestOf((await json(request)) as Payload, request.headers), gone.signal);
  if (reply.error) {
    response.writeHead(Number.parseInt(reply.error, 10) || 400, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: reply.error.replace(/^\d+ /, "") } }));
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  const send = (delta: object, finish_reason: string | null = null, usage?: object): void =>
    void response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`);
  for (const content of [reply.text ?? []].flat()) send({ content });
  for (const [index, { name, args }] of (reply.calls ?? []).entries()) {
    const id = `call_${script.requests.length + script.reviews.length}_${index}`;
    send({ tool_calls: [{ index, id, type: "function", function: { name, arguments: JSON.stringify(args) } }] });
  }
  const { input, output, cacheRead = 0 } = reply.usage;
  send({}, reply.cutOff ? "length" : reply.calls?.length ? "tool_calls" : "stop", {
    prompt_tokens: input + cacheRead,
    completion_tokens: output,
    prompt_tokens_details: { cached_tokens: cacheRead },
  });
  response.end("data: [DONE]\n\n");
}

/** The script as an OpenAI-compatible endpoint on loopback. */
export async function serveScript(script: Script): Promise<{ url: string; close(): void }> {
  const server = createServer(
    (request, response) => void respond(script, request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
