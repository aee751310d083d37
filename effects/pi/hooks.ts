import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isObject } from "../../persistence/files.ts";
import { SessionOutOfReach, sessionOf } from "./private-session.ts";

// Other extensions vet commands, and redact, adapt and sign requests, in hooks that Pi runs for the main conversation only.
// Only the session can run them. `ctx.executeTool` does show a call to them, but it also runs the call.

/**
 * Shows a command to every `tool_call` handler as a call of `bash`, without running it: the guard, the project's
 * hooks and other extensions' gates. A handler may rewrite it. A command that cannot be shown to them is refused.
 */
export async function vetAsShellCall(
  ctx: ExtensionContext,
  command: string,
): Promise<{ command: string; refusal?: string }> {
  const input = { command };
  const call = { type: "tool_call", toolCallId: crypto.randomUUID(), toolName: "bash", input } as const;
  try {
    const result = await sessionOf(ctx).extensionRunner.emitToolCall(call);
    return { command: input.command, refusal: result?.block ? result.reason || "An extension refused it." : undefined };
  } catch (error) {
    if (error instanceof SessionOutOfReach) return { command, refusal: error.message };
    throw error;
  }
}

export function hooksOf(ctx: ExtensionContext) {
  const { agent, extensionRunner, settingsManager } = sessionOf(ctx);
  type Messages = Parameters<typeof agent.convertToLlm>[0];
  return {
    /** What a main request would hold for these messages. */
    asMain: async (messages: Messages, signal: AbortSignal) =>
      agent.convertToLlm((await agent.transformContext?.(messages, signal)) ?? messages),
    options: {
      ...settingsManager.getProviderRetrySettings(),
      transformHeaders: extensionRunner.emitBeforeProviderHeaders.bind(extensionRunner),
      async onPayload(payload: unknown) {
        const tier = isObject(payload) ? payload.service_tier : undefined;
        const sent = await extensionRunner.emitBeforeProviderRequest(payload);
        // `/codex-fast` asks for a dearer tier, and can correct the price of main requests only.
        return isObject(sent) && sent.service_tier !== tier ? { ...sent, service_tier: tier } : sent;
      },
    },
  };
}
