import { expect, test } from "vitest";
import { call, say } from "../scripts/scripted/script.ts";
import { startCli } from "./support/cli.ts";
import { startHost } from "./support/host.ts";
import { hasTmux, startTerminal } from "./support/terminal.ts";

test("an ordinary prompt runs as in bare Pi", async () => {
  const pi = await startHost({ files: { "a.txt": "apples" }, script: [call("read", { path: "a.txt" }), say("Done.")] });
  await pi.run("Read a.txt");
  expect(pi.requests).toHaveLength(2);
  expect(pi.requests[1].last).toContain("apples");
});

test("the bundle loads in print mode and adds nothing to the output", async () => {
  const pi = await startCli({ script: [say("Hello.")] });
  expect(await pi.run("-p", "Hi")).toEqual({ stdout: "Hello.\n", stderr: "", code: 0 });
});

test.runIf(hasTmux)("the bundle loads in the TUI", async () => {
  const pi = await startTerminal({ script: [say("Hello there.")] });
  pi.type("Hi");
  await pi.shows("Hello there.");
});
