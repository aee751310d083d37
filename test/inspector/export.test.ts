import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { tempFolder } from "./support.ts";

const USE = `
import { charts, initialWorld, statusOf, step } from "pi-statecraft/machines";

const ready = step(initialWorld(), { type: "pi.ready", at: 0 }).world;
const { world, effects } = step(ready, { type: "burst.start", id: "b", limit: 3, at: 0 });
console.log(charts.goal.id, statusOf(world).burst.state, effects.some(({ type }) => type === "startTurn"));
`;

/** A project that has this package and the charts' two libraries, but no Pi. */
function consumer(source) {
  const folder = tempFolder();
  const installed = join(folder, "node_modules/pi-statecraft");
  mkdirSync(installed, { recursive: true });
  for (const path of ["package.json", "dist/machines.js"]) cpSync(join(packageRoot, path), join(installed, path));
  for (const name of ["xstate", "typebox"]) {
    symlinkSync(join(packageRoot, "node_modules", name), join(folder, "node_modules", name));
  }
  writeFileSync(join(folder, "use.mts"), source);
  const run = (command, ...args) => {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: "utf8" });
    return [status, stdout + stderr];
  };
  return { installed, run };
}

test("the charts run without Pi", () => {
  expect(consumer(USE).run(process.execPath, "--no-warnings", "use.mts")).toEqual([0, "goal on true\n"]);
});

test("their types check without Pi, and refuse what the charts do not know", () => {
  const { installed, run } = consumer(`${USE}
    // @ts-expect-error
    step(world, { type: "goal.unheard-of", at: 0 });
    // @ts-expect-error
    world.goal.matches("nowhere");
    // @ts-expect-error
    world.goal.context.used.turns satisfies string;`);
  const tsc = join(packageRoot, "node_modules/.bin/tsc");
  const config = join(packageRoot, "tsconfig.machines.json");
  expect(run(tsc, "-p", config, "--outDir", join(installed, "dist/types"))).toEqual([0, ""]);
  expect(run(tsc, "--noEmit", "--strict", "--module", "nodenext", "use.mts")).toEqual([0, ""]);
});
