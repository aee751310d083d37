import { getDocsPath } from "@earendil-works/pi-coding-agent";
import { afterEach, expect, test, vi } from "vitest";
import { mentions } from "../../machines/rules/guidance.ts";
import { report, say } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";

async function ask(prompts, options = {}) {
  const pi = await startHost(options);
  pi.script.otherwise = say("Done.");
  for (const prompt of prompts) await pi.run(prompt);
  return pi;
}
const notes = (pi) => pi.requests.at(-1).messages.filter(({ text }) => text.includes("<context_pointers>"));

afterEach(() => vi.unstubAllEnvs());

test("a mention of Pi points to its manual once, in the same request, without changing the system prompt", async () => {
  const pi = await ask(["Hello", "Write a Pi extension", "Test it in Pi"]);
  expect(pi.requests).toHaveLength(3);
  expect(pi.requests[1].last).toContain(getDocsPath());
  expect(notes(pi)).toHaveLength(1);
  expect(pi.requests[2].system).toBe(pi.requests[0].system);
});

test.each(["steer", "followUp"])(
  "a %s message typed during a run gets its pointer, at no extra request",
  async (how) => {
    const typed = async () => {
      await pi.type("Make it a Pi extension", how);
      await pi.type("For Pi, I mean", how);
      return say("Started.");
    };
    const pi = await startHost({ script: [typed] });
    pi.script.otherwise = say("Done.");
    await pi.run("Hello");
    expect(pi.requests).toHaveLength(3);
    expect(JSON.stringify(pi.requests[1].messages)).toContain("<context_pointers>");
    expect(notes(pi)).toHaveLength(1);
  },
);

test("a goal's objective gets its pointer once", async () => {
  const pi = await startHost({ script: [say("Thinking."), report("complete"), say("Done.")] });
  await pi.run("/goal Write a Pi extension");
  expect(pi.requests[0].last).toContain(getDocsPath());
  expect(notes(pi)).toHaveLength(1);
});

test("a pointer comes again once compaction has dropped it", async () => {
  const pi = await ask(["About Pi", "Something else"], { piSettings: { compaction: { keepRecentTokens: 1 } } });
  await pi.session.compact();
  await pi.run("About Pi again");
  expect(notes(pi)).toHaveLength(1);
  expect(pi.requests.at(-1).last).toContain(getDocsPath());
});

test("the user's keywords add to the built-in one, or remove it", async () => {
  const keywords = { fnox: "See ~/docs/fnox.md", kata: "See kata --help", PI: "" };
  const pi = await ask(["Use Fnox from Pi"], { settings: { pointers: { keywords } } });
  expect(notes(pi)[0].text.match(/^- .*/gm)).toEqual(["- fnox: See ~/docs/fnox.md"]);
});

test("the setting and PI_KICKY_GLUE_NO_CONTEXT each switch pointers off", async () => {
  expect(notes(await ask(["About Pi"], { settings: { pointers: { enabled: false } } }))).toEqual([]);
  vi.stubEnv("PI_KICKY_GLUE_NO_CONTEXT", "1");
  expect(notes(await ask(["About Pi"]))).toEqual([]);
});

test.each(["Use Pi.", "pi's hooks", "(PI)", "用Pi写"])("%j mentions Pi", (prompt) => {
  expect(mentions(prompt, "pi")).toBe(true);
});

test.each(["the API", "pip", "Math.PI", ".pi/plans", "pi-tui", "pi.on()", "pièce"])("%j does not", (prompt) => {
  expect(mentions(prompt, "pi")).toBe(false);
});

test("a keyword is text, not a pattern", () => {
  expect([mentions("in C++ now", "c++"), mentions("nodexjs", "node.js")]).toEqual([true, false]);
});
