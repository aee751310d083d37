import { stripVTControlCharacters } from "node:util";
import type { Hook } from "../../persistence/hooks-file.ts";
import { runProcess } from "../process.ts";

export interface Occasion {
  /** Empty unless the event is about a tool. */
  tool: string;
  payload: unknown;
}

/** Runs one hook in the system shell. Gives null if it passed, else what went wrong. */
export async function runHook(
  hook: Hook,
  { tool, payload }: Occasion,
  cwd: string,
  signal: AbortSignal,
): Promise<string | null> {
  const json = serialize(payload);
  const short = json.length > 8000 ? JSON.stringify({ truncated: true, preview: json.slice(0, 3968) }) : json;
  const variables = Object.entries({ EVENT: hook.event, TOOL: tool, PAYLOAD: short }).flatMap(([name, value]) => [
    [`STATECRAFT_${name}`, value],
    [`KILLEROS_${name}`, value],
  ]);
  const { exitCode, timedOut, cancelled, stdout, stderr } = await runProcess({
    ...(process.platform === "win32"
      ? { shell: "cmd.exe", args: ["/d", "/s", "/c", `"${hook.command}"`] }
      : { shell: "/bin/sh", args: ["-c", hook.command] }),
    cwd,
    env: Object.fromEntries(variables),
    stdin: `${json}\n`,
    timeoutMs: hook.timeoutMs,
    signal,
    keep: "head",
    maxBytes: 16 * 1024,
  });
  if (exitCode === 0) return null;
  const how = timedOut ? `timed out after ${hook.timeoutMs} ms` : cancelled ? "was cancelled" : "failed";
  const output = stripVTControlCharacters(stderr.trim() || stdout.trim());
  return `${hook.name} ${how} (exit ${exitCode})${output ? `:\n${output}` : "."}`;
}

/** Another extension can put anything into a tool's input. */
function serialize(payload: unknown): string {
  try {
    return JSON.stringify(payload);
  } catch {
    return JSON.stringify({ serializationError: true });
  }
}
