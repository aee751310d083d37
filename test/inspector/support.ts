import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { FORMAT_VERSION } from "../../persistence/journal.ts";

export const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\//;

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "statecraft-inspector-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Types `/statecraft inspect`, and returns the address that it shows. */
export async function inspect(host) {
  const seen = host.notices.length;
  await host.type("/statecraft inspect");
  const shown = () => host.notices.slice(seen).find(({ text }) => ADDRESS.test(text));
  await expect.poll(shown).toBeDefined();
  return shown().text.match(ADDRESS)[0];
}

/** Runs the script behind `npm run inspect`, until it prints its address or exits. */
export async function runInspect(...args) {
  const child = spawn(process.execPath, ["scripts/inspect.ts", ...args]);
  const closed = once(child, "close");
  onTestFinished(() => child.kill() && closed);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await Promise.race([closed, once(child.stdout, "data")]);
  return { url: output.match(ADDRESS)?.[0], output, code: child.exitCode };
}

/** A session file with one entry of ours for each of `records`, a second apart. */
export function sessionFile(records) {
  const stamp = (index) => new Date(Date.UTC(2027, 0, 1, 22) + index * 1000).toISOString();
  const entries = records.map((data, index) => ({
    type: "custom",
    customType: "statecraft",
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    timestamp: stamp(index),
    data: { v: FORMAT_VERSION, ...data },
  }));
  const path = join(tempFolder(), "session.jsonl");
  const header = { type: "session", version: 3, id: "s", timestamp: stamp(0), cwd: "/" };
  writeFileSync(path, [header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  return path;
}

export const started = {
  event: "goal.start",
  effects: ["startTurn"],
  base: "s",
  set: { "goal.state": "unfinished.active.turn.working", "goal.objective": "Fix the cart" },
};
export const spent = (tokens) => ({ event: "usage.spent", set: { "goal.used.tokens": tokens } });
export const paused = {
  event: "goal.pause",
  effects: ["announce"],
  set: { "goal.state": "unfinished.paused.still", "goal.stop": { cause: "user", detail: "", at: 0 } },
};
