import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createSandbox } from "../../scripts/scripted/sandbox.ts";
import { call } from "../../scripts/scripted/script.ts";
import { startHost } from "../support/host.ts";

export const FILE = ".pi/statecraft-hooks.json";
export const YES = "Yes, run them";
export const NO = "No, skip them";

/** A tool call that leaves `made.txt` behind. */
export const make = call("write", { path: "made.txt", content: "x" });
export const has = (pi, name) => existsSync(join(pi.cwd, name));
export const lines = (pi, name) => readFileSync(join(pi.cwd, name), "utf8").trimEnd().split("\n");

export function project(files, more = {}) {
  const sandbox = createSandbox({ files, ...more });
  onTestFinished(sandbox.remove);
  return sandbox;
}

/** Pi's saved decision, for the folder above every sandbox. */
export const trusted = { "trust.json": { "/": true } };

export function startTrusted(hooks, script, { files = {}, ...more } = {}) {
  return startHost({ files: { [FILE]: { hooks }, ...files }, agentFiles: trusted, script, ...more });
}
