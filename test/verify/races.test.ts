import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, hang, report, say, together } from "../../scripts/scripted/script.ts";
import { carryOn, complete, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

// Counterexamples of the exhaustive check, replayed on the real Pi.

const WAIT = "touch begun; until [ -e go ]; do sleep 0.02; done";
const begun = (pi) => expect.poll(() => existsSync(join(pi.cwd, "begun"))).toBe(true);

test("a pass of a check that was replaced while it ran proves nothing", async () => {
  const pi = await startHost({ script: [complete, report("ask", "What now?")] });
  await pi.type(`/goal Ship it --check "${WAIT}"`);
  await begun(pi);
  await pi.type('/goal resume --check "exit 7"');
  pi.write({ go: "" });
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "needs-you", verified: false });
  expect(pi.requests[1].last).toContain("exited 7");
});

test("a reply that Pi delivers into an aborted run still gets its turn", async () => {
  const pi = await startHost();
  async function askAsTheUserTypes() {
    await pi.type("Half even", "steer");
    return together(work(), report("ask", "Half up?"));
  }
  pi.script.add(askAsTheUserTypes, complete);
  await pi.run("/goal Round it");
  expect((await pi.status()).goal).toMatchObject({ state: "complete" });
});

test("a pause between a report and the tool call beside it ends the run", async () => {
  const pi = await startHost();
  async function reportAsTheUserTypes() {
    await pi.type("Later, tidy up", "followUp");
    return together(carryOn(), call("bash", { command: WAIT }));
  }
  pi.script.add(reportAsTheUserTypes, say("Still going."));
  await pi.type("/goal Work hard");
  await begun(pi);
  await pi.type("/goal pause");
  pi.write({ go: "" });
  await pi.idle();
  expect(pi.requests).toHaveLength(1);
});

test("/goal clear stops a burst too", async () => {
  const pi = await startHost({ script: [report("ask", "Which?"), hang] });
  await pi.run("/goal Work hard");
  await pi.run("/goal pause");
  await pi.type("/go-on mode");
  await pi.requested(2);
  await pi.type("/goal clear");
  await expect.poll(async () => (await pi.status()).burst.state).toBe("off");
});
