import { setImmediate as tick } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { startScreenless } from "./support.ts";

async function start({ script, settings = { completionSound: true }, ...options }) {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const pi = await startScreenless({ script: script.map((reply) => ({ delayMs: 5, ...reply })), settings, ...options });
  // Start-up writes the title again one tick later, which a goal that starts at once would see.
  await tick();
  const bells = () => write.mock.calls.filter(([text]) => text === "\x07").length;
  const titled = (state) => expect.poll(() => pi.titles.at(-1)).toBe(`${state} · π - project`);
  return Object.assign(pi, { bells, titled });
}

test("the bell is silent by default, and the title still tells", async () => {
  const pi = await start({ script: [say("Done.")], settings: {} });
  await pi.run("Hi");
  await pi.titled("✓ done");
  expect(pi.titles[0]).toBe("▸ running · π - project");
  expect(pi.bells()).toBe(0);
});

test("an end or a failure rings once, and an abort does not", async () => {
  const pi = await start({ script: [fail("503 overloaded"), say("Done."), fail("400 no"), hang] });
  await pi.run("First");
  await pi.titled("✓ done");
  await pi.run("Second");
  await pi.titled("✗ failed");
  void pi.type("Third");
  await pi.titled("▸ running");
  await pi.session.abort();
  await pi.titled("■ stopped");
  expect(pi.bells()).toBe(2);
});

test("any extension's dialog in a run needs the user", async () => {
  const answer = Promise.withResolvers();
  const gate = (api) => api.on("tool_call", async (_event, ctx) => void (await ctx.ui.confirm("Allow?", "")));
  const pi = await start({
    script: [call("read", { path: "a" }), say("Done.")],
    extensions: [gate],
    answers: [() => answer.promise],
  });
  void pi.type("Read");
  await pi.titled("? needs you");
  expect(pi.bells()).toBe(1);
  answer.resolve(true);
  await pi.titled("✓ done");
});

test("the title can be left alone, and the bell still rings", async () => {
  const pi = await start({ script: [say("Done.")], settings: { completionSound: true, ui: { title: false } } });
  await pi.run("Hi");
  await expect.poll(pi.bells).toBe(1);
  expect(pi.titles).toEqual([]);
});

const turn = (step) => report("continue", `Did step ${step}.`, { nextAction: `Step ${step + 1}` });

test.each([
  ["ends", '--check "exit 0"', report("complete"), "✓ done"],
  ["reaches its limit", "--turns 3", turn(3), "? needs you"],
  ["reaches its limit with a check", '--turns 3 --check "sleep 0.2; exit 1"', turn(3), "? needs you"],
  ["is reviewed", "", report("complete"), "✓ done"],
  ["asks", "", report("ask", "Half up or half even?"), "? needs you"],
])("a goal rings once when it %s, and not on each turn", async (_how, options, last, title) => {
  const pi = await start({ script: [turn(1), say("Thinking aloud."), last] });
  await pi.run(`/goal ${options} Fix it`);
  await pi.titled(title);
  await tick();
  expect(pi.requests).toHaveLength(3);
  expect(pi.titles).toEqual(["▸ running", title].map((state) => `${state} · π - project`));
  expect(pi.bells()).toBe(1);
});

test.each(["pause", "clear"])("/goal %s rings nothing and is not shown as done", async (word) => {
  const reply = Promise.withResolvers();
  const pi = await start({ script: [] });
  pi.script.add(() => reply.promise);
  await pi.type("/goal Fix it");
  await pi.titled("▸ running");
  await pi.type(`/goal ${word}`);
  reply.resolve(say("Stopping."));
  await pi.titled("■ stopped");
  expect(pi.bells()).toBe(0);
});

test("clearing a goal that has ended is not shown as a stop", async () => {
  const pi = await start({ script: [report("complete"), say("Done.")] });
  await pi.run('/goal --check "exit 0" Fix it');
  await pi.titled("✓ done");
  await pi.run("/goal clear");
  await expect.poll(() => pi.titles.at(-1)).toBe("π - project");
});
