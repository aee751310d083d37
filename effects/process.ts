import { spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";
import { messageOf } from "../machines/rules/errors.ts";

/** How long a process gets to tidy up between SIGTERM and SIGKILL. */
const GRACE_MS = 1000;
/** How long children may go on writing after their parent exits, as in `make > >(tee log)`. */
const DRAIN_MS = 100;
const WINDOWS = process.platform === "win32";

interface ProcessOptions {
  shell: string;
  args: string[];
  cwd: string;
  /** Added to Pi's own environment. */
  env?: Record<string, string>;
  stdin?: string;
  timeoutMs: number;
  signal: AbortSignal | undefined;
  /** Which end of each output survives when it is longer than `maxBytes`. */
  keep: "head" | "tail";
  maxBytes: number;
}

export interface ProcessResult {
  /** As a shell reports it: 124 after a timeout, 130 when cancelled, 127 if it never started, 128 + n for a signal. */
  exitCode: number;
  timedOut: boolean;
  cancelled: boolean;
  stdout: string;
  /** If the process never started, the reason. */
  stderr: string;
  /** Both streams, in the order they arrived. */
  output: string;
  /** Part of `output` was dropped. */
  truncated: boolean;
}

/** Runs a process to its end and leaves nothing of its process group behind. Never rejects. */
export async function runProcess(options: ProcessOptions): Promise<ProcessResult> {
  const [stdout, stderr, output] = [bounded(options), bounded(options), bounded(options)];
  const collect = (stream: "stdout" | "stderr", chunk: Buffer): void => {
    (stream === "stdout" ? stdout : stderr).add(chunk);
    output.add(chunk);
  };
  const end = options.signal?.aborted
    ? "cancelled"
    : await supervise(options, collect).catch((error) => {
        collect("stderr", Buffer.from(`Could not start ${options.shell} in ${options.cwd}: ${messageOf(error)}`));
        return 127;
      });
  return {
    exitCode: typeof end === "number" ? end : { timedOut: 124, cancelled: 130 }[end],
    timedOut: end === "timedOut",
    cancelled: end === "cancelled",
    stdout: stdout.text(),
    stderr: stderr.text(),
    output: output.text(),
    truncated: output.truncated(),
  };
}

type Ending = number | "timedOut" | "cancelled";

async function supervise(
  { shell, args, cwd, env, stdin, timeoutMs, signal }: ProcessOptions,
  collect: (stream: "stdout" | "stderr", chunk: Buffer) => void,
): Promise<Ending> {
  const child = spawn(shell, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: !WINDOWS,
    windowsHide: true,
    windowsVerbatimArguments: /\bcmd(\.exe)?$/i.test(shell),
  });
  const { pid } = child;
  if (pid === undefined) return new Promise((_, reject) => child.once("error", reject));
  const release = tieToPi(pid);
  for (const stream of ["stdout", "stderr"] as const) child[stream].on("data", (chunk) => collect(stream, chunk));
  // A process need not read its input.
  child.stdin.on("error", () => {}).end(stdin);

  const closed = new Promise((resolve) => child.once("close", resolve));
  const finished = new AbortController();
  const after = (ms: number): Promise<void> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      finished.signal.addEventListener("abort", () => clearTimeout(timer));
    });
  const end = await new Promise<Ending>((resolve) => {
    child.once("exit", (code, name) => resolve(name ? 128 + constants.signals[name] : (code ?? 1)));
    signal?.addEventListener("abort", () => resolve("cancelled"), { signal: finished.signal });
    after(timeoutMs).then(() => resolve("timedOut"));
  });

  const exited = typeof end === "number";
  if (exited) await Promise.race([closed, after(DRAIN_MS)]);
  // Windows has no groups, and may already have given a finished process's id to another.
  const leftovers = WINDOWS ? [] : [pid];
  const groups = exited ? leftovers : groupsUnder(pid);
  kill(groups, "SIGTERM");
  await Promise.race([closed, after(GRACE_MS)]);
  kill(groups, "SIGKILL");
  for (const stream of child.stdio) stream?.destroy();
  finished.abort();
  release();
  return end;
}

/** Has the group killed if Pi dies first. No listener of ours runs on Ctrl+C or `kill -9`, but a pipe always closes. */
function tieToPi(pid: number): () => void {
  if (WINDOWS) {
    const stop = (): void => kill([pid], "SIGKILL");
    process.once("exit", stop);
    return () => process.off("exit", stop);
  }
  const watcher = spawn("/bin/sh", ["-c", `read _; kill -s KILL -- -${pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});
  return () => watcher.kill("SIGKILL");
}

/** The process groups of a whole tree: `timeout`, test runners and job control start groups of their own. */
function groupsUnder(root: number): number[] {
  if (WINDOWS) return [root];
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8" });
  const rows = (stdout ?? "").split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const under = (pid: number | undefined): number[] =>
    rows.filter(([, parent]) => parent === pid).flatMap(([child, , group = root]) => [group, ...under(child)]);
  return [...new Set([root, ...under(root)])];
}

function kill(groups: number[], signal: NodeJS.Signals): void {
  for (const group of groups) {
    try {
      if (WINDOWS) spawnSync("taskkill", ["/F", "/T", "/PID", String(group)], { windowsHide: true });
      else process.kill(-group, signal);
    } catch {
      // It is already gone.
    }
  }
}

function bounded({ keep, maxBytes }: ProcessOptions) {
  let chunks: Buffer[] = [];
  let [held, seen] = [0, 0];
  const kept = (): Buffer => {
    const all = Buffer.concat(chunks);
    return keep === "head" ? all.subarray(0, maxBytes) : all.subarray(-maxBytes);
  };
  return {
    add(chunk: Buffer): void {
      chunks.push(chunk);
      held += chunk.length;
      seen += chunk.length;
      // Not at every chunk, which would copy all that is kept each time.
      if (held > 2 * maxBytes) [chunks, held] = [[kept()], maxBytes];
    },
    truncated: () => seen > maxBytes,
    /** Without the half character that a cut can leave. */
    text: () =>
      seen > maxBytes
        ? kept()
            .toString()
            .replace(/^\ufffd+|\ufffd+$/g, "")
        : kept().toString(),
  };
}
