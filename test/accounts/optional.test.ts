import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";

/** Points the libraries at a bus that does not exist, so that they never find the developer's own. */
async function startWithoutBus(options = {}) {
  const pi = await startCli(options);
  const nowhere = `unix:path=${join(pi.root, "no-bus")}`;
  Object.assign(pi.env, { DBUS_SESSION_BUS_ADDRESS: nowhere, AT_SPI_BUS_ADDRESS: nowhere, XDG_RUNTIME_DIR: pi.root });
  return pi;
}

test("without the native packages Pi works, and each mode names the fix", async () => {
  const pi = await startWithoutBus({ load: [], script: [say("Hello.")] });
  const copy = join(pi.root, "package");
  for (const name of ["index.ts", "package.json", "dist", "resources"]) {
    cpSync(join(packageRoot, name), join(copy, name), { recursive: true });
  }
  expect(await pi.run("-e", copy, "-p", "Hi")).toEqual({ stdout: "Hello.\n", stderr: "", code: 0 });
  const rpc = pi.rpc("-e", copy);
  await rpc.type("/account add scripted work");
  await rpc.type("/computer apps");
  const fix = `could not be loaded. Run "npm install --include=optional" in ${copy},`;
  expect(rpc.notices().slice(-2)).toEqual([
    expect.stringContaining(`@napi-rs/keyring ${fix}`),
    expect.stringContaining(`@crowecawcaw/xa11y ${fix}`),
  ]);
});

test.runIf(process.platform === "linux")(
  "a native package loads on first use, and names a missing service",
  async () => {
    const probe = `export default (pi) => pi.registerCommand("native", { handler: async (_args, ctx) =>
    ctx.ui.notify(process.report.getReport().sharedObjects.join().match(/(keyring|xa11y)(?=[.]linux)/g)?.sort().join() ?? "none") })`;
    const pi = await startWithoutBus({ agentFiles: { "extensions/probe.ts": probe }, script: [say("Hello.")] });
    const rpc = pi.rpc();
    const said = (text) => rpc.type(text).then(() => rpc.notices().at(-1));
    await rpc.type("Hi");
    await rpc.waitFor(({ type }) => type === "agent_settled");
    expect(await said("/native")).toBe("none");

    expect(await said("/account add scripted work")).toContain("Secret Service");
    expect(rpc.events.filter(({ method }) => method === "input")).toEqual([]);
    expect(existsSync(join(pi.agentDir, "statecraft/accounts.json"))).toBe(false);
    expect(await said("/computer apps")).toContain("at-spi2-core");
    expect(await said("/native")).toBe("keyring,xa11y");
  },
);
