import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { packageRoot } from "../../persistence/resources.ts";
import { connectRpc } from "../scripted/rpc.ts";
import { type CliSandbox, createCliSandbox, piCli, type SandboxOptions } from "../scripted/sandbox.ts";
import { Script } from "../scripted/script.ts";
import { openTmux } from "../scripted/tmux.ts";

export const MODES = ["tui", "rpc", "print"] as const;
export type Mode = (typeof MODES)[number];

export interface Reading {
  cpuMs: number;
  rssMb: number;
  heapMb: number;
}

/** A dialog on the way: the TUI's text and the keys that answer it, and an RPC client's answer. */
interface Dialog {
  shows: string;
  keys: string[];
  value: string | boolean;
}

/** What the user types, and the text that tells them it has finished. */
export type Exchange = [input: string, finished: string, dialog?: Dialog];

export interface Launch {
  mode: Mode;
  /** Without this package. */
  bare: boolean;
  args?: string[];
  /** Collect garbage before each reading, for the memory figures. */
  collect?: boolean;
}

export interface Bench extends CliSandbox {
  script: Script;
  /** Reads the Pi that is running now. */
  read(): Promise<Reading>;
  /** One whole Pi process. `ready` is read before the first input; print mode has no such moment. */
  run(launch: Launch, exchanges: Exchange[], then?: () => Promise<void>): Promise<{ ready?: Reading; end: Reading }>;
}

async function until(what: string, done: () => boolean, everyMs: number): Promise<void> {
  const deadline = Date.now() + 300_000;
  while (!done()) {
    if (Date.now() > deadline) throw new Error(`The benchmark never saw ${what}.`);
    await sleep(everyMs);
  }
}

/** Runs `measure` with real Pi processes on one sandbox and one scripted model. */
export async function withBench<Result>(
  options: SandboxOptions,
  measure: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const script = new Script();
  const sandbox = await createCliSandbox(script, options);
  const probe = join(sandbox.root, "probe.json");
  sandbox.env.BENCH_PROBE = probe;
  let pid = 0;
  const reading = (): Reading => JSON.parse(readFileSync(probe, "utf8"));

  async function read(): Promise<Reading> {
    rmSync(probe, { force: true });
    process.kill(pid, "SIGUSR2");
    await until("a reading", () => existsSync(probe), 2);
    return reading();
  }

  async function run(
    { mode, bare, args = [], collect }: Launch,
    exchanges: Exchange[],
    then?: () => Promise<void>,
  ): ReturnType<Bench["run"]> {
    async function converse(exchange: (...exchange: Exchange) => Promise<void>) {
      const ready = await read();
      for (const next of exchanges) await exchange(...next);
      await then?.();
      return { ready, end: await read() };
    }

    const node = ["--require", join(import.meta.dirname, "probe.cjs"), ...(collect ? ["--expose-gc"] : [])];
    const argv = [...node, piCli, ...(bare ? [] : ["-e", packageRoot]), ...args];
    if (mode === "tui") {
      const tui = openTmux(sandbox, argv, 100, 40);
      const shows = (words: string): Promise<void> => until(`"${words}"`, () => tui.screen().includes(words), 20);
      pid = tui.pid;
      try {
        await shows("scripted-model");
        // The first frame is not the end of start-up.
        await sleep(500);
        return await converse(async (input, finished, dialog) => {
          tui.type(input);
          if (dialog) {
            await shows(dialog.shows);
            // A panel ignores keys that were already on their way when it opened.
            await sleep(1000);
            tui.press(...dialog.keys);
          }
          await shows(finished);
          await sleep(50);
        });
      } finally {
        tui.close();
      }
    }

    const inputs = mode === "rpc" ? ["--mode", "rpc"] : ["-p", ...exchanges.map(([input]) => input)];
    const child = spawn(process.execPath, [...argv, ...inputs], { cwd: sandbox.cwd, env: sandbox.env });
    const exited = once(child, "close");
    pid = child.pid ?? 0;
    const errors = text(child.stderr);
    if (mode === "print") {
      child.stdin.end();
      const output = (await text(child.stdout)) + (await errors);
      await exited;
      const finished = exchanges.at(-1)?.[1] ?? "";
      if (!output.includes(finished)) throw new Error(`The benchmark never saw "${finished}" in: ${output}`);
      return { end: reading() };
    }
    const rpc = connectRpc(child);
    try {
      await rpc.send({ type: "get_state" });
      return await converse(async (input, finished, dialog) => {
        rpc.events.length = 0;
        const typed = rpc.type(input);
        if (dialog) {
          const { id } = await rpc.waitFor(({ method }) => ["confirm", "select", "input"].includes(method));
          rpc.write({ type: "extension_ui_response", id, value: dialog.value, confirmed: dialog.value });
        }
        await typed;
        await rpc.waitFor((event) => JSON.stringify(event).includes(finished));
        if (rpc.events.some(({ type }) => type === "agent_start"))
          await rpc.waitFor(({ type }) => type === "agent_settled");
      });
    } finally {
      child.kill();
      await exited;
    }
  }

  try {
    return await measure({ ...sandbox, script, read, run });
  } finally {
    sandbox.remove();
  }
}
