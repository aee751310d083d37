import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { projectFile } from "../../persistence/project-store.ts";
import { scriptedProvider } from "../../scripts/scripted/provider.ts";
import { writeFiles } from "../../scripts/scripted/sandbox.ts";
import { call, fail, hang, Script, say, scriptedModel } from "../../scripts/scripted/script.ts";
import { complete, turn } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { asked, gate, hears } from "./support.ts";

/** On a provider that an extension registered. `sent` holds each request's options. */
async function onOwnProvider(...steps) {
  const sent = [];
  const { provider } = scriptedProvider(new Script(steps));
  const streamSimple = (model, context, options) => {
    sent.push(options);
    return provider.streamSimple(model, context, options);
  };
  const config = { api: "own-api", baseUrl: "own:", apiKey: "own-key", models: [scriptedModel()], streamSimple };
  const pi = await startHost({ extensions: [(api) => api.registerProvider("own", config)] });
  await pi.session.setModel(pi.session.modelRuntime.getModel("own", "scripted-model"));
  return { pi, sent };
}

describe("/btw", () => {
  test("each question sees the main work as it is now, and the questions before it", async () => {
    const pi = await startHost({ script: [say("Red."), say("Blue.")] });
    await pi.run("First colour?");
    await asked(pi, "/btw What was said?", "It said red.");
    await pi.run("Second colour?");
    const main = pi.requests.at(-1);
    const { body, last } = await asked(pi, "/btw And now?", "Now blue.");
    expect(body.startsWith(main.body.slice(0, -2))).toBe(true);
    expect(body).toContain("Blue.");
    expect(last).toMatch(/What was said\?[\s\S]*It said red\.[\s\S]*And now\?/);
    expect(main.body).not.toMatch(/What was said|It said red/);
  });

  test("a running goal is seen, and is neither disturbed nor charged", async () => {
    const second = gate();
    const pi = await startHost({ script: [turn(), second.step] });
    await pi.type("/goal Fix the cart --tokens 500k");
    await pi.requested(2);
    const before = pi.session.getSessionStats().cost;
    pi.script.add({ text: "On turn two.", usage: { input: 1e6, output: 0 } });
    await pi.type("/btw How far?");
    await hears(pi, "On turn two.");
    expect(pi.requests[2].last).toMatch(/"state":"running".*"objective":"Fix the cart".*"turn":1/);
    expect(pi.session.getSessionStats().cost - before).toBeCloseTo(1);
    pi.script.add(complete);
    second.open(turn());
    await pi.idle();
    expect((await pi.status()).goal).toMatchObject({ state: "complete", turn: 3 });
    expect(readFileSync(pi.session.sessionFile, "utf8")).not.toMatch(/How far|On turn two/);
  });

  test("the thread outlives /reload and /new, but not the project", async () => {
    const pi = await startHost();
    await asked(pi, "/btw One?", "Uno.");
    await pi.session.reload();
    await pi.runtime.newSession();
    expect((await asked(pi, "/btw Two?", "Dos.")).last).toContain("Uno.");
    const other = await startHost();
    expect((await asked(other, "/btw Three?", "Tres.")).body).not.toMatch(/Uno|Dos/);
  });

  test("an answer that comes after /new reaches nothing", async () => {
    const late = gate();
    const pi = await startHost({ script: [late.step] });
    await pi.type("/btw Slow one?");
    await pi.requested(1);
    await pi.runtime.newSession();
    const entries = pi.entries().length;
    late.open(say("Stale."));
    await pi.idle();
    expect([pi.said(), pi.entries().length]).toEqual(["", entries]);
    expect((await asked(pi, "/btw Again?", "Fresh.")).body).not.toContain("Stale.");
  });

  test("a tool call is refused without running, and the model is asked once more", async () => {
    const pi = await startHost({ script: [say("Hi."), call("write", { path: "x", content: "y" }), say("In words.")] });
    await pi.run("Hello");
    await pi.type("/btw Write it?");
    await hears(pi, "In words.");
    expect(pi.requests[2].last).toContain("Refused");
    expect(readdirSync(pi.cwd)).toEqual([]);
  });

  test("images that the user has blocked are not sent", async () => {
    const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    const pi = await startHost({ piSettings: { images: { blockImages: true } }, script: [say("Hi.")] });
    await pi.session.prompt("Look", { images: [{ type: "image", data: png, mimeType: "image/png" }] });
    const { messages } = await asked(pi, "/btw See it?", "Not at all.");
    expect(messages[0]).toEqual(pi.requests[0].messages[0]);
    expect(messages[0].text).toContain("Image reading is disabled.");
  });
});

describe.each(["btw", "side"])("/%s", (chat) => {
  test.each([
    ["a provider failure", [fail("503 overloaded")], /provider failed: 503 overloaded.*\/login/],
    ["an empty answer", [say(" \n")], /empty answer\. Ask again/],
    ["a second tool call", [call("ls"), call("ls")], /twice tried to use a tool.*Reword/],
    ["an overflow", [fail("400 prompt is too long: 300000 tokens > 200000 maximum")], /too long.*Shorten/],
  ])("%s says what to do, gives the question back and leaves no trace", async (_name, script, advice) => {
    const pi = await startHost({ script });
    await pi.type(`/${chat} Why floor?`);
    await hears(pi, advice);
    expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining(`/${chat} Why floor?`) }]);
    expect(pi.requests).toHaveLength(script.length);
    expect((await asked(pi, `/${chat} Next?`, "Fine.")).body).not.toContain("Why floor?");
  });

  test("it works on a provider that an extension registered, with its key", async () => {
    const { pi, sent } = await onOwnProvider(say("From the extension."));
    await pi.type(`/${chat} Who answers?`);
    await hears(pi, "From the extension.");
    expect([sent.map(({ apiKey }) => apiKey), pi.requests]).toEqual([["own-key"], []]);
  });

  test("stop aborts the answer and gives the question back", async () => {
    const pi = await startHost({ script: [hang] });
    await pi.type(`/${chat} Why floor?`);
    await pi.requested(1);
    await pi.type(`/${chat} stop`);
    await hears(pi, /stopped\. Ask again[\s\S]*Why floor\?/);
  });

  test("clear drops the answer under way, and does not call that a failure", async () => {
    const pi = await startHost({ script: [hang] });
    await pi.type(`/${chat} Why floor?`);
    await pi.requested(1);
    await pi.run(`/${chat} clear`);
    expect(pi.said()).toBe(`The /${chat} chat is cleared.`);
  });

  test("a question asked during an answer waits for it, and sees it", async () => {
    const first = gate();
    const pi = await startHost({ script: [first.step, say("Dos.")] });
    await pi.type(`/${chat} One?`);
    await pi.type(`/${chat} Two?`);
    first.open(say("Uno."));
    await hears(pi, "Uno.\nDos.");
    expect(pi.requests[1].body).toContain("Uno.");
  });
});

describe("/side", () => {
  test("it sees nothing of the main conversation or /btw, and has no tools", async () => {
    const pi = await startHost({ files: { "AGENTS.md": "House rule." }, script: [say("Secret reply.")] });
    await pi.run("Secret prompt");
    await asked(pi, "/btw Secret question?", "Secret answer.");
    const { body, tools } = await asked(pi, "/side Hello?", "Hi.");
    expect(body).not.toMatch(/Secret|House rule/);
    expect(tools).toEqual([]);
  });

  test("its requests share a session id, which is not the main one", async () => {
    const { pi, sent } = await onOwnProvider(say("Uno."), say("Dos."));
    await pi.type("/side One?");
    await pi.type("/side Two?");
    await hears(pi, "Dos.");
    const ids = sent.map(({ sessionId }) => sessionId);
    expect(ids).toEqual([expect.any(String), ids[0]]);
    expect(ids).not.toContain(pi.session.sessionId);
  });

  test("it is private, outside the project, and emptied only by the bare word", async () => {
    const pi = await startHost();
    await asked(pi, "/side One?", "Uno.");
    const file = projectFile(pi.cwd, "side.json");
    expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
    expect(readdirSync(pi.cwd)).toEqual([]);
    expect((await asked(pi, "/side clear the cache how?", "With rm.")).body).toContain("Uno.");
    await pi.type("/side clear");
    expect((await asked(pi, "/side Two?", "Dos.")).messages).toEqual([{ role: "user", text: "Two?" }]);
  });

  test("only the newest exchanges are sent, whole, and all are kept", async () => {
    const pi = await startHost();
    for (const letter of "abc") await asked(pi, `/side ${letter}?`, letter.repeat(10_000));
    const { messages } = await asked(pi, "/side d?", "Done.");
    expect(messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual(["b?", "c?", "d?"]);
    expect(JSON.parse(readFileSync(projectFile(pi.cwd, "side.json"), "utf8")).exchanges).toHaveLength(4);
  });

  test.each(['{"exchanges": [', '{"exchanges": [1]}'])("a damaged file is named and left alone: %s", async (text) => {
    const pi = await startHost();
    const file = projectFile(pi.cwd, "side.json");
    writeFiles("/", { [file]: text });
    await pi.type("/side Hello?");
    await hears(pi, /side\.json.*\/side clear/);
    expect([pi.requests.length, readFileSync(file, "utf8")]).toEqual([0, text]);
    await pi.type("/side clear");
    await asked(pi, "/side Hello?", "Hi again.");
  });
});

test("a brief that is on loan does not follow a side question", async () => {
  const pi = await startHost({ script: [hang, say("Far.")] });
  void pi.type("Work");
  await pi.requested(1);
  await pi.type("/plan");
  await pi.type("/btw How far?");
  await pi.requested(2);
  expect(pi.requests[1].last).toContain("How far?");
});
