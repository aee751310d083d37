import { Type } from "typebox";
import { afterEach, expect, test, vi } from "vitest";
import { kindOfLook } from "../../machines/rules/guidance.ts";
import { call, report, say, together } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";

const files = { "a.ts": "const apple = 1;\n" };
const search = call("bash", { command: "grep -n apple a.ts" });
const read = call("read", { path: "a.ts" });
const write = (path) => call("write", { path, content: "x" });
const done = say("Done.");

/** For each tool result, the reminder on it. */
function reminders(pi) {
  const results = pi.requests.at(-1).messages.filter(({ role }) => role === "toolResult");
  return results.map(({ text }) => /<reminder>.*(in full|reread)/.exec(text)?.[1] ?? "");
}

async function after(steps, options = {}) {
  const pi = await startHost({ files, script: [...steps, done], ...options });
  await pi.run("Go");
  return pi;
}

afterEach(() => vi.unstubAllEnvs());

test("each reminder comes once, on a tool's result, with no extra request or change to what was sent", async () => {
  const pi = await after([search, search, search, write("b.ts"), write("c.py"), search]);
  expect(reminders(pi)).toEqual(["", "in full", "", "reread", "", ""]);
  expect(pi.requests).toHaveLength(7);
  expect(pi.requests[2].last).toContain("1:const apple");
  for (const { system, tools, messages } of pi.requests) {
    const last = pi.requests[6];
    expect([system, tools, messages]).toEqual([last.system, last.tools, last.messages.slice(0, messages.length)]);
  }
});

test("calls made side by side get one reminder between them", async () => {
  const pi = await after([together(write("b.ts"), write("c.ts"), write("d.ts"))]);
  expect(reminders(pi).filter(Boolean)).toEqual(["reread"]);
});

test("a whole read starts the count again", async () => {
  expect(reminders(await after([search, read, search, search]))).toEqual(["", "", "", "in full"]);
});

test("each request of the user's starts afresh", async () => {
  const pi = await after([write("b.ts"), search]);
  pi.script.add(search, write("b.ts"), done);
  await pi.run("More");
  expect(reminders(pi)).toEqual(["reread", "", "", "reread"]);
});

test("each goal turn starts afresh", async () => {
  const turn = (name) => [write(`${name}1.ts`), write(`${name}2.ts`)];
  const next = report("continue", "Wrote a.", { nextAction: "Write b." });
  const pi = await startHost({ script: [...turn("a"), next, ...turn("b"), report("complete")] });
  await pi.run("/goal Write the modules");
  expect(reminders(pi)).toEqual(["reread", "", "", "reread", ""]);
});

test("prose, data and failed edits bring no reminder", async () => {
  const failed = call("edit", { path: "a.ts", edits: [{ oldText: "pear", newText: "plum" }] });
  const pi = await after([write("README.md"), write("notes.txt"), write("a.json"), failed, write("App.vue")]);
  expect(reminders(pi)).toEqual(["", "", "", "", "reread"]);
});

test("a nested call's result is left as it is", async () => {
  const nesting = (pi) =>
    pi.registerTool({
      name: "nest",
      label: "Nest",
      description: "Writes through another tool",
      parameters: Type.Object({}),
      execute: async (_id, _args, _signal, _update, ctx) =>
        (await ctx.executeTool("write", { path: "b.ts", content: "x" })).result,
    });
  const pi = await after([call("nest"), write("c.ts")], { extensions: [nesting] });
  expect([pi.read("b.ts"), reminders(pi)]).toEqual(["x", ["", "reread"]]);
});

test.each([
  [{ readFully: false }, "PI_KICKY_GLUE_NO_READ_FULLY", "1", ["", "", "", "reread"]],
  [{ rereadEdits: false }, "PI_KICKY_GLUE_NO_CODE_PRIDE", "1", ["", "in full", "", ""]],
  [{ searchThreshold: 3 }, "PI_KICKY_GLUE_READ_THRESHOLD", "3", ["", "", "in full", "reread"]],
])("the setting %o and %s do the same", async (setting, variable, value, expected) => {
  const steps = [search, search, search, write("b.ts")];
  expect(reminders(await after(steps, { settings: { reminders: setting } }))).toEqual(expected);
  vi.stubEnv(variable, value);
  expect(reminders(await after(steps))).toEqual(expected);
});

test.each([
  ["rg apple", "search"],
  ["cd src && git grep -n apple | head", "search"],
  ["sed -n 1,20p a.ts", "search"],
  ["cat a.ts", "read"],
  ["npm test | tail -20", null],
  ["git commit -m 'find the grep bug'", null],
  ["cat > notes <<EOF\nfind the bug\nEOF", null],
])("the command %j counts as %s", (command, kind) => {
  expect(kindOfLook("bash", { command })).toBe(kind);
});

test("a read with a limit is a fragment, and one that goes on to the end is not", () => {
  expect([kindOfLook("read", { limit: 20 }), kindOfLook("read", { offset: 2001 })]).toEqual(["search", "read"]);
});
