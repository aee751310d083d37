import { delimiter, join } from "node:path";
import { type ExtensionAPI, getAgentDir, getShellConfig, SHELL_COMMAND_ENV_VAR } from "@earendil-works/pi-coding-agent";
import { type ProcessResult, runProcess } from "../process.ts";

const OUTPUT_BYTES = 4000;

/** Runs a command as Pi's `bash` tool would. Pi's own runner leaves background children alive after a normal exit. */
export function runInPiShell(
  pi: ExtensionAPI,
  command: string,
  options: { cwd: string; timeoutMs: number; signal: AbortSignal | undefined },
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
      PATH: [join(getAgentDir(), "bin"), process.env.PATH].join(delimiter),
      ...(commandTransport === "env" && { [SHELL_COMMAND_ENV_VAR]: script }),
    },
    keep: "tail",
    maxBytes: OUTPUT_BYTES,
  });
}
