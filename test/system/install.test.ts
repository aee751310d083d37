import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { OLDEST_PI } from "../../effects/start.ts";
import { packageRoot } from "../../persistence/resources.ts";
import { piCli } from "../../scripts/scripted/sandbox.ts";
import { say } from "../../scripts/scripted/script.ts";
import { copyWorkingTree } from "../../scripts/working-copy.ts";
import { startCli } from "../support/cli.ts";
import { complete, fix, project } from "../support/goal.ts";

// These use the npm registry. The release workflow sets STATECRAFT_TARBALL to the file that it will publish.
vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

// The user's npm settings stay, but not the checkout's tools, which would hide one that an install lacks.
const outside = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const PATH = [dirname(process.execPath), ...outside].join(delimiter);
const run = (command, args, cwd, env = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...process.env, PATH, ...env } });

const scratch = mkdtempSync(join(tmpdir(), "statecraft-install-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const packed = join(scratch, "packed");
let tarball = process.env.STATECRAFT_TARBALL;
beforeAll(async () => {
  if (tarball) return;
  copyWorkingTree(packed);
  symlinkSync(join(packageRoot, "node_modules"), join(packed, "node_modules"));
  await run("npm", ["pack"], packed);
  tarball = join(
    packed,
    readdirSync(packed).find((name) => name.endsWith(".tgz")),
  );
});

/** Serves the working tree's files as a repository, until the test ends. */
async function serveGit() {
  const repository = join(scratch, "git/owner/pi-statecraft");
  copyWorkingTree(repository);
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Test"]]) await run("git", args, repository);

  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const options = ["--export-all", "--listen=127.0.0.1", `--port=${port}`, `--base-path=${join(scratch, "git")}`];
  const daemon = spawn("git", ["daemon", ...options], { stdio: "ignore", detached: true });
  onTestFinished(() => void process.kill(-daemon.pid));
  const url = `git://127.0.0.1:${port}/owner/pi-statecraft`;
  await expect.poll(() => spawnSync("git", ["ls-remote", url]).status, { interval: 100 }).toBe(0);
  return url;
}

/** A clean Pi, after `pi install`. */
async function install(source) {
  const pi = await startCli({ files: project, load: [], script: [complete, fix, complete], env: { PATH } });
  const manage = (...args) => run(process.execPath, [piCli, ...args], pi.cwd, { PI_CODING_AGENT_DIR: pi.agentDir });
  const { stdout, stderr } = await manage("install", source);
  const folder = (await manage("list")).stdout.trim().split("\n").at(-1).trim();
  return { ...pi, folder, said: stdout + stderr };
}

async function expectToWork(pi) {
  // Without the bundle it would still work, from the source, but add a second to every cold start.
  expect(existsSync(join(pi.folder, "dist/statecraft.cjs"))).toBe(true);
  expect(await pi.run("-p", "/goal Fix the cart total, verified by npm test")).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^✓ Goal verified: npm test passed\n/),
    // Only the start, so Pi had no warning about the manifest or a resource.
    stderr: "Running npm test…\nGoal started · at most 20 turns\n  ✗ npm test   fails now; must pass\n",
  });
  expect(pi.requests[1].last).toContain("FAIL total");
  const { commands } = (await pi.rpc().send({ type: "get_commands" })).data;
  expect(commands.map(({ name }) => name)).toEqual(expect.arrayContaining(["goal", "commit", "skill:tdd"]));
}

test("installed from a tarball, it runs a verified goal", async () => {
  const pi = await install(`npm:pi-statecraft@file:${tarball}`);
  await expectToWork(pi);
  expect(pi.said).not.toContain("install-scripts");
  expect(readdirSync(dirname(pi.folder))).not.toContain("esbuild");
});

test("installed as a library, it gives the charts without Pi", async () => {
  const folder = join(scratch, "library");
  mkdirSync(folder);
  await run("npm", ["install", "--prefix", folder, "--omit=optional", "--no-audit", "--no-fund", tarball], folder);
  const program = 'import { chartNames } from "pi-statecraft/machines"; console.log(chartNames.join(" "));';
  expect((await run(process.execPath, ["--input-type=module", "-e", program], folder)).stdout).toContain("goal");
  expect(readdirSync(join(folder, "node_modules"))).not.toContain("@earendil-works");
});

test.skipIf(process.env.STATECRAFT_TARBALL)("packing leaves the checkout's manifest as it was", () => {
  const manifest = (folder) => readFileSync(join(folder, "package.json"), "utf8");
  expect(manifest(packed)).toBe(manifest(packageRoot));
});

test("installed from Git, it builds itself and runs a verified goal", async () => {
  const pi = await install(`git:${await serveGit()}`);
  await expectToWork(pi);
  expect(existsSync(join(pi.folder, "node_modules/@earendil-works/pi-coding-agent"))).toBe(false);
});

test("an old Pi says which version is needed, and works on without us", async () => {
  const release = "@earendil-works/pi-coding-agent@0.87.1";
  const pi = await startCli({ script: [say("Hi.")] });
  const [old, ours] = [join(pi.root, "old"), join(pi.root, "package")];
  mkdirSync(old);
  await run("npm", ["install", "--prefix", old, "--ignore-scripts", "--no-audit", "--no-fund", release], old);
  await run("tar", ["-xzf", tarball], pi.root);
  const args = [join(old, "node_modules/.bin/pi"), "-e", ours, "-p", "Hello"];
  const running = promisify(execFile)(process.execPath, args, { cwd: pi.cwd, env: pi.env });
  running.child.stdin.end();
  expect(await running).toEqual({ stdout: "Hi.\n", stderr: expect.stringContaining(`needs Pi ${OLDEST_PI} or newer`) });
  expect(pi.requests[0].tools).not.toContain("goal_update");
});
