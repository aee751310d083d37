import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

/** The process id that a command wrote to `pid` in this folder. */
export async function writtenPid(cwd) {
  const read = () => (existsSync(join(cwd, "pid")) ? readFileSync(join(cwd, "pid"), "utf8").trim() : "");
  await expect.poll(read).toMatch(/^\d+$/);
  return read();
}

/** A killed orphan stays a zombie where nothing reaps it, as in a container. */
export function expectGone(pid) {
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
  return expect.poll(state).toMatch(/^(Z|$)/);
}
