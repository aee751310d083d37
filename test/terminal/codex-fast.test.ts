import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { isFast } from "../../effects/costs/fast-mode.ts";
import { scriptedModel } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";

/** Pi's real Codex client, under `provider`, against a loopback server that reports `tier`. */
async function startCodex({ provider = "work-account", api = "openai-codex-responses", tier = "default" } = {}) {
  const server = createServer((request, response) => {
    request.resume();
    const usage = { input_tokens: 1000, output_tokens: 0, total_tokens: 1000 };
    const event = { type: "response.completed", response: { status: "completed", service_tier: tier, usage } };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(event)}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const tiers = [];
  const claims = btoa(JSON.stringify({ "https://api.openai.com/auth": { chatgpt_account_id: "test" } }));
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const extension = (host) => {
    host.registerProvider(provider, { api, baseUrl, apiKey: `test.${claims}.test`, models: [scriptedModel()] });
    host.on("before_provider_request", ({ payload }) => void tiers.push(payload.service_tier));
  };
  const pi = await startHost({ extensions: [extension], piSettings: { transport: "sse" } });
  onTestFinished(() => {
    server.close().closeAllConnections();
    delete globalThis[Symbol.for("pi-statecraft.codex-fast")];
  });
  async function ask(prompt = "Hi") {
    await pi.session.setModel(pi.session.modelRuntime.getModel(provider, scriptedModel().id));
    await pi.run(prompt);
    return [tiers.at(-1), pi.session.messages.findLast(({ role }) => role === "assistant").usage.cost.total];
  }
  return { pi, ask };
}

test.each(["default", "priority"])(
  "fast mode is off until asked for, and is billed once at its price (%s)",
  async (tier) => {
    const { pi, ask } = await startCodex({ tier });
    await pi.type("/codex-fast status");
    expect((await ask())[0]).toBeUndefined();
    await pi.type("/codex-fast");
    expect(await ask()).toEqual(["priority", 0.002]);
    await pi.runtime.newSession();
    expect(await ask()).toEqual(["priority", 0.002]);
    await pi.type("/codex-fast");
    expect((await ask())[0]).toBeUndefined();
  },
);

test("only Codex and OpenAI's own endpoint are eligible, under any provider id", async () => {
  const { pi, ask } = await startCodex({ provider: "proxy", api: "openai-responses" });
  await pi.type("/codex-fast");
  expect(pi.said()).toContain("not this one");
  expect(await ask()).toEqual([undefined, 0.001]);
  const official = pi.session.modelRuntime.getModels("openai").find(({ api }) => api === "openai-responses");
  expect(isFast({ ...official, provider: "work-account" })).toBe(true);
  expect(isFast({ ...official, baseUrl: "http://127.0.0.1/v1" })).toBe(false);
});

test("a goal's cost limit counts the priority price", async () => {
  const { pi, ask } = await startCodex();
  await pi.type("/codex-fast");
  await ask("/goal --cost 0.0015 Fix it");
  expect((await pi.status()).goal.reason).toContain("cost limit reached ($0.0020 of $0.0015)");
});
