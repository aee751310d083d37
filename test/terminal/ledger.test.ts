import { expect, test, vi } from "vitest";
import { Ledger } from "../../effects/pi/ledger.ts";
import { call, fail, say } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";

test("the running figures equal Pi's own through tools, errors, compaction and branching", async () => {
  const pi = await startHost({
    files: { a: "apples ".repeat(500) },
    piSettings: { compaction: { keepRecentTokens: 10 } },
    script: [call("read", { path: "a" }), say("One."), fail("503 overloaded"), say("Two."), fail("400 no")],
  });
  pi.script.otherwise = { text: "More.", usage: { input: 100, output: 10, cacheRead: 300 } };
  const ledger = new Ledger();
  const [ours, pis] = [[], []];
  const compare = () => {
    const { totals, contextTokens } = ledger.read(pi.session);
    const { tokens, cost, contextUsage } = pi.session.getSessionStats();
    ours.push([totals.input, totals.output, totals.cacheRead, totals.cost.toFixed(9), contextTokens]);
    pis.push([tokens.input, tokens.output, tokens.cacheRead, cost.toFixed(9), contextUsage.tokens]);
  };
  pi.session.subscribe(compare);
  for (const prompt of ["First", "Second", "Third"]) await pi.run(prompt);
  await pi.session.compact();
  expect(ledger.read(pi.session).contextTokens).toBeNull();
  await pi.run("Fourth");
  expect(ledger.read(pi.session).cacheHit).toBe(75);
  await pi.session.navigateTree(pi.entries().find((entry) => entry.message?.role === "toolResult").id);
  compare();
  await pi.run("Fifth");
  expect(ours.length).toBeGreaterThan(20);
  expect(ours).toEqual(pis);
});

test("neither a frame nor a turn walks the session", async () => {
  const pi = await startHost({ script: [say("One."), say("Two.")] });
  await pi.run("First");
  const ledger = new Ledger();
  const before = ledger.read(pi.session).totals;
  const known = pi.entries().length;
  await pi.run("Second");
  const added = pi.entries().length - known;
  const { sessionManager } = pi.session;
  const walks = [vi.spyOn(sessionManager, "getEntries"), vi.spyOn(pi.session, "getContextUsage")];
  const steps = vi.spyOn(sessionManager, "getEntry");
  for (let frame = 0; frame < 5; frame++) expect(ledger.read(pi.session).totals.input).toBeGreaterThan(before.input);
  expect(steps).toHaveBeenCalledTimes(added);
  for (const walk of walks) expect(walk).not.toHaveBeenCalled();
});
