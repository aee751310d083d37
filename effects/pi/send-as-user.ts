import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../api.ts";

/** Pi does not tell an extension that a message was refused. */
const START_TIMEOUT_MS = 10_000;

/** Without a UI this lasts until the run has settled, since print mode would end before it began. */
export async function sendAsUser(
  { pi, onRunEnd }: Pick<App, "pi" | "onRunEnd">,
  text: string,
  ctx: ExtensionContext,
): Promise<void> {
  pi.sendUserMessage(text, { deliverAs: "steer" });
  if (ctx.hasUI) return;
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const timer = setTimeout(
    reject,
    START_TIMEOUT_MS,
    new Error("Pi did not start the run. Check the model and its login."),
  );
  const listeners = [pi.on("agent_start", () => clearTimeout(timer)), onRunEnd(() => resolve())];
  try {
    await promise;
  } finally {
    for (const stopListening of listeners) stopListening();
  }
}
