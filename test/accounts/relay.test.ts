import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { expect, test } from "vitest";
import { relay } from "../../effects/accounts/relay.ts";
import { scriptedProvider } from "../../scripts/scripted/provider.ts";
import { Script, say } from "../../scripts/scripted/script.ts";

test("the provider sees its own id on the model and on this account's turns only", async () => {
  const { provider, model } = scriptedProvider(new Script([say("Hello.")]));
  const earlier = ["scripted@work", "scripted", "scripted@home"];
  const messages = earlier.map((id) => ({ ...fauxAssistantMessage("Hi"), provider: id }));
  const seen = [];
  const send = (real, context) => {
    seen.push(real.provider, ...context.messages.map((message) => message.provider === real.provider));
    return provider.streamSimple(real, context);
  };
  const answer = await relay({ ...model, provider: "scripted@work" }, { messages }, send, String).result();
  expect(seen).toEqual(["scripted", true, false, false]);
  expect(answer).toMatchObject({ provider: "scripted@work", content: [{ text: "Hello." }] });
  expect(messages.map((message) => message.provider)).toEqual(earlier);
});
