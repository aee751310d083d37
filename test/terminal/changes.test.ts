import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { changesSince, snapshotWorkspace } from "../../persistence/changes.ts";
import { createSandbox, writeFiles } from "../../scripts/scripted/sandbox.ts";

function repository(files = {}, { commit = true } = {}) {
  const { cwd, agentDir, root, remove } = createSandbox({ files });
  process.env.PI_CODING_AGENT_DIR = agentDir;
  onTestFinished(remove);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd, stdio: "pipe" });
  const commitAll = () => {
    git("add", "-A");
    git("commit", "--allow-empty", "-m", "Work");
  };
  git("init");
  if (commit) commitAll();
  return { cwd, root, git, commitAll, write: (more) => writeFiles(cwd, more) };
}

async function changesBy(cwd, work) {
  const baseline = await snapshotWorkspace(cwd, true, 30_000);
  work();
  const changes = await changesSince(cwd, baseline, true, 30_000);
  return changes?.map(({ path, added, deleted }) => `${path} +${added} -${deleted}`);
}

test("edits, new files and deletions count, and earlier dirt does not", async () => {
  const { cwd, write } = repository({ a: "1\n2\n", b: "1\n", dirty: "1\n", ".gitignore": "*.log\n" });
  write({ a: "1\n2\nmine\n", dirty: "2\n", untracked: "1\n" });
  const changes = await changesBy(cwd, () => {
    write({ a: "1\nmine\nnew\n", "src/合計 🛒.txt": "1\n2\n", "x.log": "1\n", picture: "\0\x01" });
    rmSync(join(cwd, "b"));
  });
  expect(changes).toEqual(["a +1 -1", "b +0 -1", "picture +0 -0", "src/合計 🛒.txt +2 -0"]);
});

test.each([true, false])("a commit in between neither hides nor adds a change (earlier commit: %s)", async (commit) => {
  const { cwd, write, commitAll } = repository({ a: "1\n" }, { commit });
  write({ dirty: "1\n" });
  const changes = await changesBy(cwd, () => {
    write({ a: "2\n" });
    commitAll();
  });
  expect(changes).toEqual(["a +1 -1"]);
});

test("paths are relative to a working folder below the root", async () => {
  const { cwd, write } = repository({ "app/a": "1\n" });
  expect(await changesBy(join(cwd, "app"), () => write({ "app/a": "", b: "1\n" }))).toEqual(["../b +1 -0", "a +0 -1"]);
});

test("a folder may take a file's place, and a newly ignored file is not deleted", async () => {
  const { cwd, write } = repository({ a: "1\n" });
  write({ cache: "1\n" });
  const changes = await changesBy(cwd, () => {
    rmSync(join(cwd, "a"));
    write({ "a/b": "1\n", ".gitignore": "cache\n" });
  });
  expect(changes).toEqual([".gitignore +1 -0", "a +0 -1", "a/b +1 -0"]);
});

test("a large file counts only when it changes", async () => {
  const { cwd, write, git } = repository();
  const large = (letter) => letter.repeat(3 << 20);
  write({ kept: large("a"), changed: large("a"), removed: large("a") });
  await sleep(20);
  const changes = await changesBy(cwd, () => {
    write({ changed: large("b") });
    rmSync(join(cwd, "removed"));
    git("add", "kept");
  });
  expect(changes).toEqual(["changed +0 -0", "removed +0 -0"]);
});

test("no configured program runs, and the repository is not written", async () => {
  const { cwd, root, git, write } = repository({ a: "1\n", ".gitattributes": "* filter=mark diff=mark\n" });
  const hook = join(cwd, ".git/hooks/post-index-change");
  writeFiles("/", { [hook]: `#!/bin/sh\ntouch ${root}/ran\n` });
  chmodSync(hook, 0o755);
  for (const key of ["filter.mark.clean", "core.fsmonitor", "diff.mark.textconv", "diff.external"]) {
    git("config", key, hook);
  }
  git("config", "filter.mark.required", "true");
  const contents = () => [readdirSync(join(cwd, ".git"), { recursive: true }), readFileSync(join(cwd, ".git/index"))];
  const before = contents();
  expect(await changesBy(cwd, () => write({ a: "2\n" }))).toEqual(["a +1 -1"]);
  expect(existsSync(join(root, "ran"))).toBe(false);
  expect(contents()).toEqual(before);
});

test("changes are unknown without trust, Git, time or a sound baseline", async () => {
  const { cwd, root } = repository();
  const baseline = await snapshotWorkspace(cwd, true, 30_000);
  expect(await changesSince(cwd, baseline, true, 30_000)).toEqual([]);
  expect(await changesSince(cwd, baseline, false)).toBeNull();
  expect(await changesSince(cwd, "--output=x", true)).toBeNull();
  expect(await changesSince(cwd, `${"1".repeat(40)}@1`, true)).toBeNull();
  expect(await snapshotWorkspace(cwd, false)).toBeNull();
  expect(await snapshotWorkspace(root, true)).toBeNull();
  expect(await snapshotWorkspace(cwd, true, 0)).toBeNull();
});
