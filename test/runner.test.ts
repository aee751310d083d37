import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hang, report, say } from "../scripts/scripted/script.ts";
import { withFeatures } from "./support/features.ts";
import { startHost } from "./support/host.ts";

const ask = report("ask", "Well?");

test("a subscriber that throws is reported once, and keeps neither the others nor a handoff from going on", async () => {
  const heard = [];
  const feature = ({ workflows }) => {
    workflows.subscribe(() => {
      throw new Error("Broken screen");
    });
    workflows.subscribe((_ctx, { event }) => heard.push(event.type));
  };
  const pi = await startHost({
    script: [say("Hello."), say("## Objective\n\nGreet.")],
    statecraft: withFeatures(feature),
  });
  await pi.run("Hello");
  expect(pi.notices).toEqual([{ level: "warning", text: expect.stringContaining("Broken screen") }]);
  await pi.type("/handoff");
  await expect.poll(pi.said).toContain("Handed off");
  expect(heard).toContain("handoff.approved");
});

test("a scope that has ended sends nothing to the branch that followed it", async () => {
  const apps = [];
  const feature = (app) => void apps.push(app);
  const pi = await startHost({ script: [say("Hello."), hang], statecraft: withFeatures(feature) });
  await pi.run("Hello");
  const ended = apps[0].workflows.scope();
  await pi.session.navigateTree(pi.entries().find(({ message }) => message?.role === "user").id);
  await pi.type("/goal Work --cost 1");
  await pi.requested(2);
  ended.send({ type: "usage.spent", tokens: 1, cost: 0.5, answered: true });
  expect((await pi.status()).goal.cost).toBe(0);
});

describe("an entry from a newer version", () => {
  /** The session as it is reopened once the entries from `event` on are of a format to come. */
  async function unreadableFrom(event, ...typed) {
    const pi = await startHost({ script: [say("Hello."), ask] });
    for (const line of ["Hello", ...typed]) await pi.run(line);
    const { sessionFile } = pi.session;
    await pi.close();
    const lines = readFileSync(sessionFile, "utf8").split("\n");
    const first = lines.findIndex((line) => line.includes(`"event":"${event}"`));
    const newer = lines.map((line, index) => (index < first ? line : line.replace('"v":2', '"v":99')));
    writeFileSync(sessionFile, newer.join("\n"));
    const { plan, semantic, error } = await (await startHost({ sandbox: pi, sessionFile })).status();
    expect(error).toContain("newer version");
    return [plan.state, semantic.state];
  }

  test.each(["Fix the sprint planning page", 'Explain {"plan.state":"planning"}'])(
    "locks no mode for the objective %s",
    async (objective) => expect(await unreadableFrom("goal.start", `/goal ${objective}`)).toEqual(["off", "off"]),
  );

  test("locks the mode that it may have entered", async () => {
    expect(await unreadableFrom("plan.enter", "/plan")).toEqual(["planning", "off"]);
    expect(await unreadableFrom("semantic.enter", "/semantic on")).toEqual(["off", "on"]);
  });

  test("leaves locked the mode that was on before it", async () =>
    expect(await unreadableFrom("goal.start", "/semantic on", "/goal Work hard")).toEqual(["off", "on"]));
});
