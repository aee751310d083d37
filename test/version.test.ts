import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { getPackageDir } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { OLDEST_PI } from "../effects/start.ts";
import { writeFiles } from "../scripts/scripted/sandbox.ts";
import { say } from "../scripts/scripted/script.ts";
import { startCli } from "./support/cli.ts";
import { complete } from "./support/goal.ts";

// test/system/install.test.ts tries releases that really are old.

/** The real Pi, which reads its version from the package.json in `PI_PACKAGE_DIR`. */
async function piNumbered(version, script) {
  const pi = await startCli({ script });
  const folder = join(pi.root, "pi");
  writeFiles(folder, { "package.json": { name: "@earendil-works/pi-coding-agent", version } });
  for (const name of readdirSync(getPackageDir()).filter((name) => name !== "package.json")) {
    symlinkSync(join(getPackageDir(), name), join(folder, name));
  }
  pi.env.PI_PACKAGE_DIR = folder;
  return pi;
}

const needed = expect.stringContaining(`needs Pi ${OLDEST_PI} or newer`);

test.each(["1.9.0", "0.99.1"])("Pi %s is told what is needed, and works on without us", async (version) => {
  const pi = await piNumbered(version, [say("Hi.")]);
  expect(await pi.run("-p", "Hello")).toEqual({ code: 0, stdout: "Hi.\n", stderr: needed });
  expect(pi.requests[0].tools).not.toContain("goal_update");
});

test("an older Pi with a UI gets one notice and none of our commands", async () => {
  const rpc = (await piNumbered("1.8.0", [])).rpc();
  const { commands } = (await rpc.send({ type: "get_commands" })).data;
  expect(commands.map(({ name }) => name)).not.toContain("goal");
  expect(rpc.notices()).toEqual([needed]);
});

test.each([OLDEST_PI, "1.10.0", "2.0.0-beta.1"])("Pi %s runs a goal", async (version) => {
  const pi = await piNumbered(version, [complete]);
  expect(await pi.run("-p", "/goal Work hard")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Goal reviewed"),
  });
});
