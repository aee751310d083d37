import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createMachine } from "xstate";
import { charts } from "../../machines/world.ts";
import { packageRoot } from "../../persistence/resources.ts";
import { drifted, generate } from "../../scripts/diagrams/files.ts";
import { layOut } from "../../scripts/diagrams/layout.ts";
import { tempFolder } from "./support.ts";

const PICTURE = "resources/inspector/charts/lamp.svg";
const lamp = (on = {}, description = "Dark.") =>
  createMachine({
    id: "lamp",
    initial: "off",
    states: { off: { description, on: { press: "lit", ...on } }, lit: { on: { press: "off" } } },
  });

test("the diagrams match the charts; if not, run `npm run diagrams`", async () => {
  expect(drifted(packageRoot, await generate(charts))).toEqual([]);
});

test("a changed, removed or undrawn chart counts as drift", async () => {
  const root = tempFolder();
  for (const [path, content] of await generate({ lamp: lamp() })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const drift = async (now) => drifted(root, await generate(now));
  expect(await drift({ lamp: lamp() })).toEqual([]);
  expect(await drift({ lamp: lamp({ clap: "lit" }) })).toEqual([PICTURE]);
  expect(await drift({ lamp: lamp({}, "Unlit.") })).toEqual([PICTURE, "docs/charts.md"]);
  expect(await drift({})).toEqual(["docs/charts.md", PICTURE]);
  rmSync(join(root, PICTURE));
  expect(await drift({ lamp: lamp() })).toEqual([PICTURE]);
});

test("parallel transitions share one arrow, whose hint names those that its label leaves out", async () => {
  const { edges } = await layOut(lamp({ clap: "lit", dusk: "lit", wave: "lit" }));
  expect(edges.map(({ labels, hint }) => [labels[0].text, hint])).toEqual([
    ["press\nclap +2", "press\nclap\ndusk\nwave"],
    ["press", "press"],
  ]);
});
