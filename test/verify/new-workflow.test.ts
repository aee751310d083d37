import { expect, test, vi } from "vitest";
import { explore } from "../../scripts/verify/explore.ts";

vi.mock("../../machines/workflows.ts", async (original) => {
  const { Type } = await import("typebox");
  const { setup } = await import("xstate");
  const chart = setup({ guards: { isBright: ({ context }) => context.watts > 40 } }).createMachine({
    id: "lamp",
    context: { watts: 0 },
    initial: "off",
    states: {
      off: { on: { "lamp.light": "on" } },
      on: { on: { "lamp.dim": { guard: "isBright", target: "off" }, "lamp.douse": "off" } },
    },
  });
  const lamp = { chart, schema: Type.Object({ watts: Type.Number() }), effects: {} };
  return { workflows: { ...(await original()).workflows, lamp } };
});

test("a workflow that the verifier's tables do not name is searched, and its guards are watched", () => {
  const found = explore({ only: ["Pi is ready", "lamp.light", "lamp.dim", "lamp.douse"] });
  expect(found.violations).toEqual([]);
  expect(found.neverTaken.filter((id) => id.startsWith("lamp"))).toEqual(["lamp.on: lamp.dim [isBright]"]);
  expect(found.undeclared).toEqual(["the lamp chart's guard isBright reads watts"]);
});
