import { expect, test, vi } from "vitest";
import { report, say } from "../../scripts/scripted/script.ts";
import { replay } from "../../ui/inspector/history.ts";
import { Timeline } from "../../ui/inspector/timeline.ts";
import { withFeatures } from "../support/features.ts";
import { carryOn } from "../support/goal.ts";
import { startHost } from "../support/host.ts";

// A workflow that the product has never heard of, added by one line in each of its two lists.

vi.mock("../../machines/workflows.ts", async (original) => ({
  workflows: { ...(await original()).workflows, tea: (await import("./workflow.ts")).tea },
}));

async function startWithTea(script) {
  const pots = [];
  const feature = ({ command, workflows }) => {
    command("tea", { description: "Tea", run: (word) => workflows.request({ type: `tea.${word}` }) });
    return {
      brew: ({ job }, scope) =>
        void pots.push({ signal: scope.job(job), finish: () => scope.send({ type: "tea.brewed", job }) }),
    };
  };
  const pi = await startHost({ script, statecraft: withFeatures(feature) });
  return { pi, pots };
}

test("it takes a turn, is shown, saved, inspected and handed off", async () => {
  const { pi, pots } = await startWithTea([say("Thanks."), say("## Objective\n\nDrink.")]);
  await pi.run("/tea start");
  pots[0].finish();
  await pi.requested(1);
  await pi.idle();
  await pi.run("/status");
  expect([pi.requests[0].last, pi.said()]).toEqual(["Tea is ready.", expect.stringContaining("Cups of tea: 1")]);

  const timeline = new Timeline();
  replay(timeline, pi.entries(), pi.session.sessionManager.getLeafId());
  expect(timeline.steps.map(({ headline }) => headline?.text)).toContain("Tea brewing");

  await pi.type("/handoff");
  await expect.poll(pi.said).toContain("Handed off");
  expect((await (await pi.restart()).status()).tea).toEqual({ state: "off", cups: 1 });
});

test("it excludes, and is excluded by, workflows that do not name it", async () => {
  const { pi } = await startWithTea([]);
  for (const line of ["/tea start", "/plan", "/tea stop", "/plan", "/tea start"]) await pi.run(line);
  const errors = pi.notices.filter(({ level }) => level === "error").map(({ text }) => text);
  expect(errors).toEqual(["The tea is brewing.", expect.stringContaining("Plan mode is on")]);
});

test("its priority puts it before a goal's next turn", async () => {
  const { pi, pots } = await startWithTea([]);
  const finishTea = () => {
    pots[0].finish();
    return carryOn();
  };
  pi.script.add(finishTea, report("ask", "Milk?"));
  await pi.run("/tea start");
  await pi.run("/goal Work hard");
  expect(pi.requests[1].last).toBe("Tea is ready.");
});

test("its job is cancelled with its state, and a late result is dropped without a word from it", async () => {
  const { pi, pots } = await startWithTea([]);
  for (const word of ["start", "stop", "start"]) await pi.run(`/tea ${word}`);
  pots[0].finish();
  expect(pots.map(({ signal }) => signal.aborted)).toEqual([true, false]);
  expect((await pi.status()).tea).toEqual({ state: "brewing", cups: 0 });
});
