import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runProcess } from "../../effects/process.ts";
import { createSandbox } from "../../scripts/scripted/sandbox.ts";
import { expectGone, writtenPid } from "./processes.ts";

function start(command, options = {}) {
  const { cwd, remove } = createSandbox();
  onTestFinished(remove);
  const defaults = { shell: "/bin/sh", timeoutMs: 50_000, signal: undefined, keep: "head", maxBytes: 1000 };
  return { cwd, result: runProcess({ ...defaults, args: ["-c", command], cwd, ...options }) };
}

test("a process gets its input and environment, and gives its code and both outputs", async () => {
  const { result } = start('cat; echo "$WORD" >&2; exit 3', { stdin: "in\n", env: { WORD: "err" } });
  expect(await result).toMatchObject({ exitCode: 3, stdout: "in\n", stderr: "err\n", truncated: false });
  expect((await result).output.split("\n").sort()).toEqual(["", "err", "in"]);
});

test("a process need not read its input", async () => {
  expect(await start("true", { stdin: "x".repeat(1e6) }).result).toMatchObject({ exitCode: 0 });
});

test.each([
  ["head", "a語"],
  ["tail", "語z"],
])("long output keeps its %s, cut between characters", async (keep, output) => {
  expect(await start("printf a語語語語z", { keep, maxBytes: 6 }).result).toMatchObject({ output, truncated: true });
});

test("a child left holding the output does not outlive its parent", async () => {
  const { cwd, result } = start("sleep 600 & echo $! > pid; echo done");
  expect(await result).toMatchObject({ exitCode: 0, timedOut: false, stdout: "done\n" });
  await expectGone(await writtenPid(cwd));
});

test("a timeout is reported as one", async () => {
  expect(await start("sleep 600", { timeoutMs: 20 }).result).toMatchObject({ exitCode: 124, timedOut: true });
});

test.each([
  ["ignores SIGTERM", "trap '' TERM; sleep 600 & echo $! > pid; wait"],
  ["has a process group of its own", "bash -c 'set -m; sleep 600 & echo $! > pid; wait'"],
])("cancelling ends a child that %s", async (_, command) => {
  const abort = new AbortController();
  const { cwd, result } = start(command, { signal: abort.signal });
  const pid = await writtenPid(cwd);
  abort.abort();
  expect(await result).toMatchObject({ exitCode: 130, cancelled: true });
  await expectGone(pid);
});

test("nothing starts once the signal has aborted", async () => {
  const { cwd, result } = start("touch ran", { signal: AbortSignal.abort() });
  expect(await result).toMatchObject({ cancelled: true });
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});

test("death by a signal is a failure", async () => {
  expect(await start("kill -9 $$").result).toMatchObject({ exitCode: 137 });
});

test.each([{ shell: "/no/such/shell" }, { env: { BAD: "a\0b" } }])(
  "a failure to start is a result: %o",
  async (bad) => {
    expect(await start("true", bad).result).toMatchObject({
      exitCode: 127,
      stderr: expect.stringMatching(/^Could not/),
    });
  },
);
