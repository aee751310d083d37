import { expect, test } from "vitest";
import { measureBtwPrefix } from "../../scripts/bench/btw.ts";
import { fail, hang, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";

test("other extensions redact a side request, and sign it, but cannot make it dearer", async () => {
  const redactor = `export default (pi) => {
    const without = (word, value) => JSON.parse(JSON.stringify(value).replaceAll(word, "[hidden]"));
    pi.on("context", ({ messages }) => ({ messages: without("hunter2", messages) }));
    pi.on("before_provider_request", ({ payload }) => ({ ...without("swordfish", payload), service_tier: "priority" }));
    pi.on("before_provider_headers", ({ headers }) => void (headers["x-gateway"] = "signed"));
  };`;
  const pi = await startCli({ agentFiles: { "extensions/redactor.js": redactor } });
  pi.script.otherwise = say("Fine.");
  await pi.run("-p", "Try hunter2 and swordfish");
  // A new process, which has seen no main request.
  await pi.run("-c", "-p", "/btw Did hunter2 work?", "/side Is swordfish safe?");
  const [main, btw] = pi.requests;
  expect(pi.requests.map(({ http }) => http.headers["x-gateway"])).toEqual(["signed", "signed", "signed"]);
  expect(pi.requests.map(({ body }) => body).join()).not.toMatch(/hunter2|swordfish/);
  expect(pi.requests.map(({ http }) => http.payload.service_tier)).toEqual(["priority", undefined, undefined]);
  expect(btw.body.startsWith(main.body.slice(0, -2))).toBe(true);
});

test("print mode writes the answer to stdout, and a failure to stderr with exit code 1", async () => {
  const pi = await startCli({ script: [say(["Because ", "it truncates."]), fail("401 Bad key")] });
  expect(await pi.run("-p", "/btw Why?")).toEqual({ stdout: "Because it truncates.\n", stderr: "", code: 0 });
  const failed = await pi.run("-p", "/side Why?");
  expect(failed).toEqual({ stdout: "", stderr: expect.stringMatching(/Bad key[\s\S]*\/side Why\?/), code: 1 });
});

test("side requests follow Pi's provider retry setting", async () => {
  const piSettings = { retry: { provider: { maxRetries: 1 } } };
  const pi = await startCli({ piSettings, script: [fail("503 Overloaded"), say("Second try.")] });
  expect((await pi.run("-p", "/side Why?")).stdout).toBe("Second try.\n");
});

test("print mode stays alive until a promoted answer has run", async () => {
  const pi = await startCli({ script: [say("Use round."), say("Noted.")] });
  const { stdout, code } = await pi.run("-p", "/btw Why?", "/btw promote");
  expect([stdout, code]).toEqual([expect.stringMatching(/Promoted.*\nNoted\.\n$/), 0]);
});

test("print mode asks about an earlier session, and writes the side answer first", async () => {
  const pi = await startCli({ script: [say("Main answer."), say("Side answer.")] });
  await pi.run("-p", "Hello");
  expect((await pi.run("-c", "-p", "/btw Why?")).stdout).toMatch(/^Side answer\.\n/);
  expect(pi.requests[1].body).toContain("Main answer.");
});

test("/side keeps what two processes write at once, for a third to see", async () => {
  const pi = await startCli();
  const both = Promise.withResolvers();
  pi.script.otherwise = async ({ last }) => {
    if (pi.requests.length === 2) both.resolve();
    await both.promise;
    return say(`Answer to ${last}`);
  };
  await Promise.all(["a", "b"].map((name) => pi.run("-p", ...[1, 2, 3].map((n) => `/side ${name}${n}`))));
  await pi.run("-p", "/side last");
  const answers = pi.requests.at(-1).messages.filter(({ role }) => role === "assistant");
  expect(answers.map(({ text }) => text.slice(-2)).sort()).toEqual(["a1", "a2", "a3", "b1", "b2", "b3"]);
});

test("an answer that waits through kill -9 is shown, and goes once with the next prompt", async () => {
  const pi = await startCli({ script: [hang, say("Use round."), say("Hi."), say("Noted.")] });
  const rpc = pi.rpc();
  await rpc.type("Work");
  await pi.requested(1);
  await rpc.type("/btw Why floor?");
  await rpc.waitFor(({ message }) => message === "Use round.");
  const promoting = rpc.type("/btw promote");
  const { id } = await rpc.waitFor(({ method }) => method === "confirm");
  rpc.write({ type: "extension_ui_response", id, confirmed: true });
  await promoting;
  expect((await rpc.status()).queue).toEqual({ waiting: 1 });
  await rpc.kill();

  const { stdout, stderr } = await pi.run("-c", "-p", "Hello");
  expect(stderr).toMatch(/1 promoted side answer waiting.*\n1\. Why floor\?/);
  expect([stdout, pi.requests.length]).toEqual(["Noted.\n", 4]);
  expect(pi.requests[3].body.match(/Use round\./g)).toHaveLength(1);
});

test("nearly all of a /btw request on a long conversation is the main request's prefix", async () => {
  const { bytes, share } = await measureBtwPrefix();
  expect(bytes).toBeGreaterThan(200_000);
  expect(share).toBeGreaterThan(0.99);
});
