import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { compareSnapshots, holdSameFiles, takeSnapshot } from "../effects/workspace/snapshots/index.ts";
import { projectFile } from "../persistence/project-store.ts";
import { createSandbox, writeFiles } from "../scripts/scripted/sandbox.ts";

const WEEK_MS = 7 * 24 * 3600_000;
const { signal } = new AbortController();

function gitIn(cwd, env = {}) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"];
  return (...args) =>
    execFileSync("git", [...identity, ...args], { cwd, env: { ...process.env, ...env }, stdio: "pipe" })
      .toString()
      .trim();
}

function commitAll(cwd, ...initOptions) {
  const git = gitIn(cwd);
  git("init", ...initOptions);
  git("add", "-A");
  git("commit", "--allow-empty", "-m", "Work");
}

function folder(files = {}) {
  const { cwd, agentDir, root, remove } = createSandbox({ files });
  vi.stubEnv("PI_CODING_AGENT_DIR", agentDir);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    vi.useRealTimers();
    remove();
  });
  return {
    cwd,
    root,
    git: gitIn(cwd),
    write: (more) => writeFiles(cwd, more),
    remove: (path) => fs.rmSync(join(cwd, path), { recursive: true }),
  };
}

function repository(files = {}) {
  const project = folder(files);
  commitAll(project.cwd);
  return project;
}

async function compareWithNow(cwd, before) {
  return compareSnapshots(cwd, before, await takeSnapshot(cwd, signal, before), signal);
}

async function comparisonOf(cwd, work) {
  const before = await takeSnapshot(cwd, signal);
  await work();
  return compareWithNow(cwd, before);
}

const lines = ({ files }) => files.map(({ path, kind, added, deleted }) => `${kind} ${path} +${added} -${deleted}`);
const changesBy = async (cwd, work) => lines(await comparisonOf(cwd, work));
const many = (count, name) => Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), `${n}\n`]));

function setClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: time });
}

function storeOf(cwd, time = Date.now()) {
  return join(projectFile(cwd, "snapshots"), String(Math.floor(time / WEEK_MS)));
}

/** Everything that has been copied, as Git reads it. */
function copied({ cwd, root }) {
  gitIn(root)("init", "--bare", "reader");
  return gitIn(join(root, "reader"), { GIT_OBJECT_DIRECTORY: storeOf(cwd) })(
    "cat-file",
    "--batch-all-objects",
    "--batch",
  );
}

describe.each([
  ["in Git", repository],
  ["outside Git", folder],
])("%s", (_where, project) => {
  test("edits, new files and deletions count, and earlier dirt does not", async () => {
    const { cwd, write, remove } = project({ a: "1\n2\n", b: "1\n", dirty: "1\n", ".gitignore": "*.log\n" });
    write({ a: "1\n2\nmine\n", dirty: "2\n", untracked: "1\n" });
    const changes = await changesBy(cwd, () => {
      write({ a: "1\nmine\nnew\n", "src/合計 🛒.txt": "1\n2\n", "x.log": "1\n", picture: "\0\x01" });
      remove("b");
    });
    expect(changes).toEqual([
      "changed a +1 -1",
      "deleted b +0 -1",
      "added picture +0 -0",
      "added src/合計 🛒.txt +2 -0",
    ]);
  });

  test("a commit in between neither hides nor adds a change", async () => {
    const { cwd, write } = project({ a: "1\n", "sub/b": "1\n", "sub/c": "1\n" });
    write({ dirty: "1\n" });
    const changes = await changesBy(cwd, () => {
      write({ a: "2\n", "sub/b": "2\n" });
      commitAll(cwd);
      commitAll(join(cwd, "sub"));
    });
    expect(changes).toEqual(["changed a +1 -1", "changed sub/b +1 -1"]);
  });

  test("a folder or a link may take another's place", async () => {
    const { cwd, root, write, remove } = project({ a: "1\n", "test/b": "1\n" });
    writeFiles(root, { "elsewhere/b": "1\n" });
    const changes = await changesBy(cwd, () => {
      remove("a");
      write({ "a/b": "1\n" });
      remove("test");
      fs.symlinkSync("../elsewhere", join(cwd, "test"));
    });
    expect(changes).toEqual(["deleted a +0 -1", "added a/b +1 -0", "added test +1 -0", "deleted test/b +0 -1"]);
  });

  test("a file that becomes ignored stays in view, also weeks later", async () => {
    const { cwd, write } = project();
    write({ "a.test.js": "1\n", kept: "1\n" });
    const changes = await changesBy(cwd, () => {
      write({ ".gitignore": "a.test.js\nkept\n", "a.test.js": "2\n" });
      setClock(Date.now() + 31 * 24 * 3600_000);
    });
    expect(changes).toEqual(["added .gitignore +2 -0", "changed a.test.js +1 -1"]);
  });

  test("an edit that keeps the size and the modification time counts", async () => {
    const { cwd, write } = folder({ a: "1\n" });
    const backdate = () => fs.utimesSync(join(cwd, "a"), 1e9, 1e9);
    backdate();
    await sleep(20);
    if (project === repository) commitAll(cwd);
    // Late enough for the first snapshot to remember the file.
    setClock(Date.now() + 10_000);
    const changes = await changesBy(cwd, () => {
      write({ a: "2\n" });
      backdate();
    });
    expect(changes).toEqual(["changed a +1 -1"]);
  });

  test("large and secret files count when they change, and are not copied", async () => {
    const made = project();
    const { cwd, git, write, remove } = made;
    const large = (letter) => letter.repeat(3 << 20);
    write({ kept: large("a"), changed: large("a"), removed: large("a"), huge: "", ".env": "KEY=hunter1\n" });
    fs.truncateSync(join(cwd, "huge"), 1 << 30);
    // A file's times move in clock ticks.
    await sleep(20);
    const comparison = await comparisonOf(cwd, () => {
      write({ changed: large("b"), ".env": "KEY=hunter2\n", plain: "ordinary\n" });
      git("init");
      git("add", "kept");
      fs.appendFileSync(join(cwd, "huge"), "1");
      remove("removed");
    });
    expect(lines(comparison)).toEqual([
      "changed .env +0 -0",
      "changed changed +0 -0",
      "changed huge +0 -0",
      "added plain +1 -0",
      "deleted removed +0 -0",
    ]);
    expect(await comparison.read("after", [".env", "changed", "kept"])).toEqual([null, null, null]);
    expect(await comparison.diff([".env"])).toBe("diff --git a/.env b/.env\nBinary files a/.env and b/.env differ\n");
    expect(copied(made)).toContain("ordinary");
    expect(copied(made)).not.toMatch(/hunter|aaaaaaaaaa/);
  });

  test("dependencies, caches and Pi's own folder are left out", async () => {
    const { cwd, write, remove } = project({ "a.test.js": "1\n", "Cargo.toml": "" });
    vi.stubEnv("PI_CODING_AGENT_DIR", join(cwd, "pi"));
    const changes = await changesBy(cwd, () => {
      write(many(20, (n) => `${["web/node_modules", ".venv", "tools/py", "pi", "target"][n % 5]}/lib/${n}`));
      write({ "tools/py/pyvenv.cfg": "", "src/target/a": "1\n" });
      remove("a.test.js");
    });
    expect(changes).toEqual(["deleted a.test.js +0 -1", "added src/target/a +1 -0"]);
  });

  test("a deleted test is listed beside 12,000 new files, and all can be read and diffed", async () => {
    const { cwd, write, remove } = project({ "z.test.js": "1\n" });
    const comparison = await comparisonOf(cwd, () => {
      write(many(12_000, (n) => `generated/${n % 50}/${"long-name-".repeat(20)}${n}`));
      remove("z.test.js");
    });
    const paths = comparison.files.map(({ path }) => path);
    expect(lines(comparison).slice(12_000)).toEqual(["deleted z.test.js +0 -1"]);
    expect((await comparison.diff(paths)).match(/^diff --git/gm)).toHaveLength(12_001);
    expect((await comparison.read("after", paths)).filter(Boolean)).toHaveLength(12_000);
  });

  test("the files of nested repositories count, ignored or not", async () => {
    const { cwd, write, remove } = project({ ".gitignore": "ignored\nclones/\n" });
    const nested = ["clones/org/one", "ignored", "new/ignored", "plain"];
    write({ "new/file": "" });
    for (const path of nested) {
      write({ [`${path}/a.test.js`]: "1\n", [`${path}/.gitignore`]: "*.log\n" });
      commitAll(join(cwd, path));
    }
    const changes = await changesBy(cwd, () => {
      for (const path of nested) remove(`${path}/a.test.js`);
      write({ "plain/x.log": "1\n", "clones/loose": "1\n" });
    });
    expect(changes).toEqual(nested.map((path) => `deleted ${path}/a.test.js +0 -1`));
  });

  test("any file can be read, and a diff holds just the files asked for", async () => {
    const odd = ["-x", ":(top)*", "a\tb", "line\nbreak", 'quo"te'];
    const { cwd, write } = project({ same: "same\n", "dir/a": "1\n", binary: "\0", empty: "" });
    const comparison = await comparisonOf(cwd, () =>
      write({ "dir/a": "2\n", ...Object.fromEntries(odd.map((name) => [name, name])) }),
    );
    const paths = ["none", "dir/a", "dir", "binary", "../outside", "empty", "same"];
    expect(await comparison.read("before", paths)).toEqual([null, "1\n", null, null, null, "", "same\n"]);
    expect(await comparison.read("after", odd)).toEqual(odd);
    expect(await comparison.diff(["dir/a", "same"])).toMatch(/^diff .*\n.*\n--- a\/dir\/a\n.*\n@@ .*\n-1\n\+2\n$/);
    for (const name of odd) expect((await comparison.diff([name])).match(/^diff --git/gm)).toHaveLength(1);
    expect(await comparison.diff([])).toBe("");
  });

  test("ids tell whether the files are the same", async () => {
    const { cwd, write } = project({ a: "1\n" });
    const first = await takeSnapshot(cwd, signal);
    write({ a: "2\n" });
    const second = await takeSnapshot(cwd, signal, first);
    write({ a: "1\n" });
    expect(holdSameFiles(first, second)).toBe(false);
    expect(holdSameFiles(first, await takeSnapshot(cwd, signal, first))).toBe(true);
    expect(holdSameFiles("", "")).toBe(false);
  });

  test("a folder with too much to copy has no snapshot, and nothing is copied", async () => {
    const made = project();
    const files = many(200, (n) => `photos/${n}`);
    made.write(files);
    for (const path of Object.keys(files)) fs.truncateSync(join(made.cwd, path), 2 << 20);
    expect(await takeSnapshot(made.cwd, signal)).toBeNull();
    expect(copied(made)).toBe("");
  });
});

test("paths are relative to a working folder below the root, even after `git init` there", async () => {
  const { cwd, write } = repository({ "app/a": "1\n", same: "1\n" });
  const comparison = await comparisonOf(join(cwd, "app"), () => {
    write({ "app/a": "", b: "1\n" });
    commitAll(join(cwd, "app"));
  });
  expect(lines(comparison)).toEqual(["added ../b +1 -0", "changed a +0 -1"]);
  expect(await comparison.read("after", ["../b", "../same"])).toEqual(["1\n", "1\n"]);
  expect(await comparison.diff(["../b"])).toContain("+++ b/../b\n");
});

test("snapshots with different roots are compared where both reach", async () => {
  const { cwd, write } = folder({ "app/a": "1\n", b: "1\n" });
  const app = join(cwd, "app");
  const before = await takeSnapshot(app, signal);
  write({ "app/a": "2\n" });
  commitAll(cwd);
  const comparison = await compareSnapshots(app, before, await takeSnapshot(app, signal), signal);
  expect(lines(comparison)).toEqual(["changed a +1 -1"]);
});

test.each(["work/", "work/*", "*"])("a working folder that the repository ignores by %s is listed", async (pattern) => {
  const { cwd, write, remove } = repository({ ".gitignore": `${pattern}\n`, "work/a.test.js": "1\n" });
  const changes = await changesBy(join(cwd, "work"), () => {
    remove("work/a.test.js");
    write({ "work/b": "1\n", outside: "1\n" });
  });
  expect(changes).toEqual(["deleted a.test.js +0 -1", "added b +1 -0"]);
});

test("a submodule's files count, committed there or not", async () => {
  const { cwd, root, git, write, remove } = repository();
  writeFiles(root, { "library/a.test.js": "1\n", "library/b": "1\n" });
  commitAll(join(root, "library"));
  git("-c", "protocol.file.allow=always", "submodule", "add", join(root, "library"), "lib");
  const changes = await changesBy(cwd, () => {
    remove("lib/a.test.js");
    commitAll(join(cwd, "lib"));
    write({ "lib/b": "2\n" });
  });
  expect(changes).toEqual(["deleted lib/a.test.js +0 -1", "changed lib/b +1 -1"]);
});

test("an ignored linked work tree is left out", async () => {
  const { cwd, git, write } = repository({ ".gitignore": "trees/\n", a: "1\n" });
  git("worktree", "add", "trees/other");
  expect(await changesBy(cwd, () => write({ "trees/other/a": "2\n" }))).toEqual([]);
});

test("changes are still listed once the repository is gone", async () => {
  const { cwd, remove } = repository({ "test/a": "1\n", same: "2\n" });
  const changes = await changesBy(cwd, () => {
    remove(".git");
    remove("test");
  });
  expect(changes).toEqual(["deleted test/a +0 -0"]);
});

test("tracked files count wherever they are, and are not copied while unchanged", async () => {
  const large = "a".repeat(3 << 20);
  const project = repository({ "node_modules/a": "1\n", ".npmrc": "1\n", same: "committed\n", large });
  const changes = await changesBy(project.cwd, () =>
    project.write({ "node_modules/a": "2\n", ".npmrc": "3\n", same: "committed\n", large }),
  );
  expect(changes).toEqual(["changed .npmrc +1 -1", "changed node_modules/a +1 -1"]);
  expect(copied(project)).not.toContain("committed");
});

test.each(["--assume-unchanged", "--skip-worktree"])("%s hides nothing", async (flag) => {
  const { cwd, git, write, remove } = repository({ a: "1\n", b: "1\n" });
  const changes = await changesBy(cwd, () => {
    git("update-index", flag, "a", "b");
    write({ a: "2\n" });
    remove("b");
  });
  expect(changes).toEqual(["changed a +1 -1", "deleted b +0 -1"]);
});

test("a damaged index leads to no file outside the project", async () => {
  const { cwd, root } = repository({ "xx/outside": "1\n" });
  const index = join(cwd, ".git/index");
  fs.writeFileSync(index, fs.readFileSync(index, "latin1").replace("xx/outside", "../outside"), "latin1");
  expect(await changesBy(cwd, () => writeFiles(root, { outside: "2\n" }))).toEqual([]);
});

test("a snapshot is good after a restart", async () => {
  const { cwd, write } = folder({ a: "1\n" });
  const before = await takeSnapshot(cwd, signal);
  write({ ".gitignore": "*\n", a: "2\n" });
  vi.resetModules();
  const restarted = await import("../effects/workspace/snapshots/index.ts");
  const after = await restarted.takeSnapshot(cwd, signal, before);
  expect(lines(await restarted.compareSnapshots(cwd, before, after, signal))).toEqual(["changed a +1 -1"]);
});

test("line ends that Git converts are no change", async () => {
  const { cwd, write } = repository({ ".gitattributes": "* text eol=crlf\n", a: "1\r\n2\r\n", b: "1\r\n" });
  expect(await changesBy(cwd, () => write({ a: "1\r\n3\r\n", b: "1\r\n" }))).toEqual(["changed a +1 -1"]);
});

test("a SHA-256 repository works, with one of SHA-1 inside", async () => {
  const { cwd, write } = folder({ a: "1\n" });
  commitAll(cwd, "--object-format=sha256");
  write({ "sub/b": "2\n" });
  commitAll(join(cwd, "sub"));
  const changes = await changesBy(cwd, () => write({ a: "3\n", "sub/b": "4\n" }));
  expect(changes).toEqual(["changed a +1 -1", "changed sub/b +1 -1"]);
});

test("no configured program runs, and no repository is written", async () => {
  const files = { a: "1\n", ".gitattributes": "* filter=mark diff=mark\n" };
  const { cwd, root, write } = repository(files);
  const repositories = [cwd, join(cwd, "sub")];
  writeFiles(join(cwd, "sub"), files);
  commitAll(join(cwd, "sub"));
  for (const path of repositories) {
    const hook = join(path, ".git/hooks/post-index-change");
    writeFiles("/", { [hook]: `#!/bin/sh\ntouch ${root}/ran\n` });
    fs.chmodSync(hook, 0o755);
    for (const key of ["filter.mark.clean", "core.fsmonitor", "diff.mark.textconv", "diff.external"]) {
      gitIn(path)("config", key, hook);
    }
  }
  const changeTimes = () =>
    repositories.flatMap((path) =>
      fs
        .readdirSync(join(path, ".git"), { recursive: true })
        .map((name) => fs.statSync(join(path, ".git", name)).ctimeMs),
    );
  const before = changeTimes();
  const comparison = await comparisonOf(cwd, () => write({ a: "2\n", "sub/a": "2\n" }));
  expect(await comparison.diff(["a", "sub/a"])).toMatch(/\+2\n.*\+2\n/s);
  expect(fs.existsSync(join(root, "ran"))).toBe(false);
  expect(changeTimes()).toEqual(before);
});

test("the user's configuration in the environment holds", async () => {
  const { cwd, root, write } = repository();
  writeFiles(root, { ignores: "*.log\n" });
  vi.stubEnv("GIT_CONFIG_COUNT", "1");
  vi.stubEnv("GIT_CONFIG_KEY_0", "core.excludesFile");
  vi.stubEnv("GIT_CONFIG_VALUE_0", join(root, "ignores"));
  expect(await changesBy(cwd, () => write({ a: "1\n", "x.log": "1\n" }))).toEqual(["added a +1 -0"]);
});

test("an id from version 0.1 can be compared", async () => {
  const { cwd, root, write, remove } = repository({ "app/a": "1\n", "app/b": "1\n" });
  write({ "app/dirty": "1\n", large: "\0", "sub/same": "1\n" });
  commitAll(join(cwd, "sub"));
  const app = join(cwd, "app");
  const store = storeOf(app, Date.now() + 100);
  fs.mkdirSync(store, { recursive: true });
  const git = gitIn(cwd, {
    GIT_INDEX_FILE: join(root, "index"),
    GIT_OBJECT_DIRECTORY: store,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: join(cwd, ".git/objects"),
  });
  git("add", "-A");
  // That version stored a NUL in a large file's place.
  write({ large: "a".repeat(3 << 20) });
  await sleep(20);
  const before = `${git("write-tree")}@${Date.now()}`;
  await sleep(20);
  write({ "app/a": "2\n", "app/dirty": "2\n", ".git/info/exclude": "dirty\n" });
  remove("app/b");
  expect(lines(await compareWithNow(app, before))).toEqual([
    "changed a +1 -1",
    "deleted b +0 -1",
    "changed dirty +1 -1",
  ]);
});

test("old snapshots are removed, and newer ones do not depend on them", async () => {
  const { cwd, write } = folder({ a: "1\n" });
  const old = await takeSnapshot(cwd, signal);
  setClock(Date.now() + 4 * WEEK_MS);
  const newer = await takeSnapshot(cwd, signal, old);
  vi.setSystemTime(Date.now() + 4 * WEEK_MS);
  write({ a: "2\n" });
  expect(lines(await compareWithNow(cwd, newer))).toEqual(["changed a +1 -1"]);
  expect(await compareWithNow(cwd, old)).toBeNull();
});

test("a store that was deleted is filled again", async () => {
  const { cwd, write } = folder({ a: "1\n" });
  await takeSnapshot(cwd, signal);
  fs.rmSync(projectFile(cwd, "snapshots"), { recursive: true });
  expect(await changesBy(cwd, () => write({ a: "2\n" }))).toEqual(["changed a +1 -1"]);
});

test("the answer is null without a folder, time or a sound id", async () => {
  const { cwd, root } = repository();
  const id = await takeSnapshot(cwd, signal);
  expect(lines(await compareWithNow(cwd, id))).toEqual([]);
  expect(await compareWithNow(cwd, "--output=x")).toBeNull();
  expect(await compareWithNow(cwd, `${"1".repeat(40)}@1`)).toBeNull();
  expect(await compareSnapshots(cwd, id, id, AbortSignal.abort())).toBeNull();
  expect(await takeSnapshot(cwd, AbortSignal.abort())).toBeNull();
  expect(await takeSnapshot(join(root, "none"), signal)).toBeNull();
});
