import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * Drops what goes through `process.stdout` until the returned function is called. Undefined if it cannot.
 * Pi keeps its own reference to `write`, so this replaces the methods beneath it. Our notices go to the descriptor,
 * so they still get out.
 */
function muteStdout(): (() => void) | undefined {
  const { stdout } = process;
  const { _write, _writev } = stdout;
  const drop = (...args: unknown[]): void => (args.at(-1) as () => void)();
  if (!_write || !Reflect.set(stdout, "_write", drop)) return undefined;
  Reflect.set(stdout, "_writev", drop);
  return () => {
    Reflect.set(stdout, "_write", _write);
    Reflect.set(stdout, "_writev", _writev);
  };
}

/**
 * Print mode ends by printing the session's last answer, or failing with its error, even when that is from an earlier
 * run. Call the returned function as a command starts, so that `pi -c -p "/status --json"` prints one line and exits 0.
 * The one public way, a message after that answer, would be saved and sent to the model ever after.
 */
export function hideStaleAnswer(
  pi: ExtensionAPI,
  setExitCode: (ctx: ExtensionContext, code: number) => void,
): (ctx: ExtensionContext) => void {
  let lastAnswer: "unknown" | "stale" | "fresh" = "unknown";
  let unmute: (() => void) | undefined;

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    if (lastAnswer === "stale") unmute?.();
    lastAnswer = "fresh";
  });
  pi.on("session_shutdown", ({ reason }, ctx) => {
    if (lastAnswer !== "stale") return;
    if (reason === "quit" && process.exitCode === undefined) setExitCode(ctx, 0);
    unmute?.();
  });

  return (ctx) => {
    if (ctx.mode !== "print" || lastAnswer !== "unknown") return;
    lastAnswer = "stale";
    unmute = muteStdout();
    if (!unmute) process.stderr.write("On this Pi, an earlier answer may follow the output. Update pi-statecraft.\n");
  };
}
