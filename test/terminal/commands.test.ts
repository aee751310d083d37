import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hang } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";

test("/clear changes nothing until confirmed, then stops the work and starts afresh", async () => {
  const pi = await startHost({ script: [hang], answers: [false, true] });
  const { sessionId, sessionFile } = pi.session;
  void pi.type("Long work");
  await pi.requested(1);
  await pi.type("/clear");
  expect([pi.session.sessionId, pi.session.isIdle]).toEqual([sessionId, false]);
  await pi.type("/clear");
  expect(pi.session.sessionId).not.toBe(sessionId);
  expect(readFileSync(sessionFile, "utf8")).toContain("Long work");
});

test.each(["plan", "semantic", "go-on-mode", "notification", "codex-fast"])(
  "/%s status answers, and switches nothing on",
  async (name) => {
    const pi = await startHost();
    await pi.run(`/${name} status`);
    await pi.run(`/${name} status`);
    const off = { level: "info", text: expect.stringMatching(/ is off\.$/) };
    expect(pi.notices).toEqual([off, off]);
  },
);

test("/notification saves a choice from its picker or its argument", async () => {
  const pi = await startHost({ answers: [undefined, "On"] });
  const saved = () => JSON.parse(readFileSync(join(pi.agentDir, "statecraft.json"), "utf8"));
  await pi.type("/notification");
  expect(pi.dialogs[0].detail).toEqual(["On", "Off (current)"]);
  expect(saved).toThrow("ENOENT");
  await pi.type("/notification");
  expect(saved()).toMatchObject({ completionSound: true });
  await pi.type("/notification OFF");
  expect(saved()).toMatchObject({ completionSound: false });
});

test.each(["clear", "exit", "notification", "codex-fast", "cache-warm"])("/%s refuses a stray word", async (name) => {
  const pi = await startHost();
  await pi.type(`/${name} please`);
  expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining(`Usage: /${name}`) }]);
});

/** A model whose cache lasts 12 seconds, so that Pi warms it after 2. */
async function startWarmable(script) {
  const pi = await startCli({ script });
  const path = join(pi.agentDir, "models.json");
  const models = JSON.parse(readFileSync(path, "utf8"));
  const cost = { input: 10, output: 10, cacheRead: 1, cacheWrite: 0 };
  Object.assign(models.providers.scripted.models[0], { cost, promptCache: { short: 12 } });
  writeFileSync(path, JSON.stringify(models));
  return pi;
}
const cold = { text: "Hello.", usage: { input: 150_000, output: 0 } };
const warm = { text: "Again.", usage: { input: 0, output: 0, cacheRead: 150_000 } };

async function statusOf(rpc) {
  await rpc.type("/status");
  return rpc.notices().at(-1);
}

test("/status shows Pi's last warming decision, and a saving only once the cache was used", async () => {
  const pi = await startWarmable([cold]);
  pi.script.otherwise = warm;
  const rpc = pi.rpc();
  await rpc.type("Hi");
  await expect
    .poll(() => statusOf(rpc), { interval: 100 })
    .toContain("1 refresh · cost $0.15 · estimated saving -$0.15");
  expect(rpc.notices().at(-1)).toMatch(/Last decision \d+s ago: warm · a refresh costs \$0.15, a miss \$1.35/);
  await rpc.type("More");
  await expect.poll(() => statusOf(rpc), { interval: 100 }).toMatch(/estimated saving \$1\.\d\d/);
});

test("a project that has switched warming off is not warmed after a restart", async () => {
  const pi = await startWarmable([cold]);
  expect((await pi.run("-p", "/cache-warm off")).stdout).toContain("off for this project");
  const rpc = pi.rpc();
  await rpc.type("Hi");
  await expect.poll(() => statusOf(rpc), { interval: 100 }).toContain("ago: stop (off for this project)");
  expect(pi.requests).toHaveLength(1);
});
