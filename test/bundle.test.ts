import { cpSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { packageRoot } from "../persistence/resources.ts";
import { call, say } from "../scripts/scripted/script.ts";
import { startCli } from "./support/cli.ts";

const built = (file) => readFileSync(join(packageRoot, "dist", file), "utf8");

/** The real Pi, with a copy of the package and a temporary folder that the test may change. */
async function withOwnCopy(options = {}) {
  const pi = await startCli({ ...options, load: ["-e", "../package"] });
  const [copy, temporary] = [join(pi.root, "package"), join(pi.root, "tmp")];
  for (const path of ["package.json", "index.ts", "dist", "resources"])
    cpSync(join(packageRoot, path), join(copy, path), { recursive: true });
  mkdirSync(temporary);
  pi.env.TMPDIR = temporary;
  const caches = () => globSync(join(temporary, "**/statecraft-*")).filter((path) => !path.endsWith(".mjs"));
  return { ...pi, copy, caches };
}

const works = { code: 0, stdout: expect.stringContaining('"goal":null'), stderr: "" };

test("the manifest names every prompt, skill and theme, which spares Pi a search for them", () => {
  const found = (pattern) =>
    globSync(`resources/${pattern}`, { cwd: packageRoot })
      .map((path) => `./${path}`)
      .sort();
  expect(manifest.pi).toMatchObject({
    prompts: found("prompts/*.md"),
    skills: found("skills/*/SKILL.md"),
    themes: found("themes/*.json"),
  });
});

test.each([
  ["the handoff's review", "Edit the handoff summary"],
  ["the keychain", "@napi-rs/keyring"],
  ["the desktop", "@crowecawcaw/xa11y"],
  ["the shell's parser", "unbash.cjs"],
  ["the PNG decoder", "png.cjs"],
])("a start leaves out %s", (_name, text) => {
  expect([built("statecraft.cjs").includes(text), built("first-use.json").includes(text)]).toEqual([false, true]);
});

test("what loads later shares the start's one copy of XState", () => {
  const copies = (file) => built(file).split('"xstate.init"').length - 1;
  expect([copies("statecraft.cjs"), copies("first-use.json")]).toEqual([1, 0]);
});

test("the code cache is written once, and again when it is damaged or the bundle has changed", async () => {
  const pi = await withOwnCopy();
  const status = () => pi.run("-p", "/status --json");
  expect(await status()).toEqual(works);
  expect(pi.caches()).toHaveLength(1);
  const [cache] = pi.caches();
  const written = statSync(cache).mtimeMs;
  expect(await status()).toEqual(works);
  expect(statSync(cache).mtimeMs).toBe(written);

  const damaged = readFileSync(cache).fill(7, 1000);
  writeFileSync(cache, damaged);
  expect(await status()).toEqual(works);
  expect(readFileSync(cache).equals(damaged)).toBe(false);

  rmSync(cache);
  expect((await pi.run("-p", "/status")).stdout).toContain("Hooks: ");
  // Of the same length, which is all that V8 compares.
  writeFileSync(join(pi.copy, "dist/statecraft.cjs"), built("statecraft.cjs").replaceAll("Hooks: ", "HOOKS: "));
  expect((await pi.run("-p", "/status")).stdout).toContain("HOOKS: ");
});

test("with Node's compile cache switched off, nothing is cached", async () => {
  const pi = await withOwnCopy({ env: { NODE_DISABLE_COMPILE_CACHE: "1" } });
  expect(await pi.run("-p", "/status --json")).toEqual(works);
  expect(pi.caches()).toEqual([]);
});

test("a running Pi still loads the guard's rules after an update has replaced the bundle", async () => {
  const pi = await withOwnCopy({ script: [call("bash", { command: "echo judged" }), say("Done.")] });
  const rpc = pi.rpc();
  await rpc.status();
  rmSync(join(pi.copy, "dist/first-use.json"));
  await rpc.type("Go");
  await pi.requested(2);
  expect(pi.requests[1].last.trim()).toBe("judged");
});
