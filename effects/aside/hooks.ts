import { AgentSession, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isObject } from "../../persistence/files.ts";

// Other extensions redact, adapt and sign requests in hooks that Pi runs for the main conversation only.

/** Pi hands an extension no way to run those hooks, so the session is picked up from a call that reaches it. */
function sessionOf(ctx: ExtensionContext): AgentSession {
  const { prototype } = AgentSession;
  const { getContextUsage } = prototype;
  const reached: AgentSession[] = [];
  prototype.getContextUsage = function () {
    reached.push(this);
    return undefined;
  };
  try {
    ctx.getContextUsage();
  } finally {
    prototype.getContextUsage = getContextUsage;
  }
  if (reached[0]) return reached[0];
  throw new Error("Nothing was sent, since other extensions' hooks cannot be run on this Pi. Update pi-statecraft.");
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
