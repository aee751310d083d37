import { delimiter, join } from "node:path";
import { type ExtensionAPI, getAgentDir, getShellConfig, SHELL_COMMAND_ENV_VAR } from "@earendil-works/pi-coding-agent";
import type { App } from "../api.ts";
import { gateOf } from "../gate.ts";
import { type ProcessResult, runProcess } from "../process.ts";

/** A runner that prints without end must not fill the memory. */
const OUTPUT_BYTES = 16 << 20;

/** Checks run on this machine, so a model that has no shell here, or a sandboxed one, may not add any. */
export function modelHasShell(app: App): boolean {
  const gate = gateOf(app);
  return !gate.isLocked() && app.pi.getActiveTools().includes("bash") && gate.originOf("bash") === "pi";
}

/** Runs a command as Pi's `bash` tool would. Pi's own runner leaves background children alive after a normal exit. */
export function runInPiShell(
  pi: ExtensionAPI,
  command: string,
  options: { cwd: string; timeoutMs: number; signal: AbortSignal | undefined; env?: Record<string, string> },
): Promise<ProcessResult> {
  const { shellPath, shellCommandPrefix } = pi.getSettings();
  const { shell, args, commandTransport = "argv" } = getShellConfig(shellPath);
  const script = shellCommandPrefix ? `${shellCommandPrefix}\n${command}` : command;
  return runProcess({
    ...options,
    shell,
    args: commandTransport === "argv" ? [...args, script] : args,
    stdin: commandTransport === "stdin" ? script : undefined,
    env: {
      ...options.env,
      // The project's tools come last, so that none can stand in for `npm` or `sh`.
      PATH: [join(getAgentDir(), "bin"), process.env.PATH, join(options.cwd, "node_modules", ".bin")].join(delimiter),
      ...(commandTransport === "env" && { [SHELL_COMMAND_ENV_VAR]: script }),
    },
    keep: "tail",
    maxBytes: OUTPUT_BYTES,
  });
}
