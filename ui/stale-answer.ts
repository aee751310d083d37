import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { setExitCode } from "./exit-code.ts";

/**
 * Print mode ends by printing the session's last answer, or failing with its error, even when that is from an earlier
 * run. Call the returned function as a command starts, so that `pi -c -p "/status --json"` prints one line and exits 0.
 */
export function hideStaleAnswer(pi: ExtensionAPI): (ctx: ExtensionContext) => void {
  let answered = false;
  let restore: (() => void) | undefined;

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    answered = true;
    restore?.();
  });
  pi.on("session_shutdown", ({ reason }, ctx) => {
    if (restore && reason === "quit" && process.exitCode === undefined) setExitCode(ctx, 0);
    restore?.();
  });

  return (ctx) => {
    if (ctx.mode !== "print" || answered || restore) return;
    // Pi keeps its own reference to `write`. Our notices go to the descriptor, so they still get out.
    const { _write, _writev } = process.stdout;
    const drop = (...args: unknown[]): void => (args.at(-1) as () => void)();
    Object.assign(process.stdout, { _write: drop, _writev: drop });
    restore = () => {
      restore = undefined;
      Object.assign(process.stdout, { _write, _writev });
    };
  };
}
