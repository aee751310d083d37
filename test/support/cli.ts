import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { connectRpc } from "../../scripts/scripted/rpc.ts";
import { createCliSandbox, piCli, type SandboxOptions } from "../../scripts/scripted/sandbox.ts";
import { Script, type Step } from "../../scripts/scripted/script.ts";

export interface CliOptions extends SandboxOptions {
  script?: Step[];
  env?: Record<string, string>;
  /** The arguments that load extensions; this package by default. */
  load?: string[];
}

/** For `load`: this package, after an extension that is slow to start a new session. */
export const afterSlowStart = ["-e", join(import.meta.dirname, "slow-start.ts"), "-e", packageRoot];

/** Types `/handoff`, and returns as soon as Pi has switched session. */
export async function handOff(rpc) {
  const file = async () => (await rpc.send({ type: "get_state" })).data.sessionFile;
  const old = await file();
  await rpc.type("/handoff");
  await expect.poll(file).not.toBe(old);
}

/** The real `pi` executable with our bundle and a scripted model on loopback. Its processes end with the test. */
export async function startCli(options: CliOptions = {}) {
  const script = new Script(options.script);
  const sandbox = await createCliSandbox(script, options);
  onTestFinished(sandbox.remove);
  const env = { ...sandbox.env, ...options.env };
  const argv = [piCli, ...(options.load ?? ["-e", packageRoot])];

  function start(args) {
    const child = spawn(process.execPath, [...argv, ...args], { cwd: sandbox.cwd, env });
    const exited = once(child, "close").then(([code]) => code);
    const kill = () => {
      child.kill("SIGKILL");
      return exited;
    };
    onTestFinished(kill);
    return { child, exited, kill };
  }

  /** Runs `pi` to its end, with `input` on stdin. */
  async function pipe(input, ...args) {
    const { child, exited } = start(args);
    if (input) child.stdin.write(input);
    child.stdin.end();
    const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), exited]);
    return { stdout, stderr, code };
  }

  return {
    ...sandbox,
    env,
    argv,
    script,
    requests: script.requests,
    reviews: script.reviews,
    requested: (count) => expect.poll(() => script.requests.length).toBeGreaterThanOrEqual(count),
    /** Runs `pi` to its end. */
    run: (...args) => pipe("", ...args),
    pipe,
    /** Starts `pi --mode rpc`. */
    rpc(...args) {
      const { child, kill } = start(["--mode", "rpc", ...args]);
      const rpc = connectRpc(child);
      const notices = () => rpc.events.filter(({ method }) => method === "notify").map(({ message }) => message);
      const status = async () => {
        await rpc.type("/status --json");
        return JSON.parse(notices().findLast((notice) => notice.startsWith("{")));
      };
      return { ...rpc, notices, status, kill };
    },
  };
}
