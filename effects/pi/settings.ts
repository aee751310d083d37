import type { RetryPolicy } from "@earendil-works/pi-ai";
import { type ExtensionAPI, type ExtensionContext, SettingsManager } from "@earendil-works/pi-coding-agent";

// Pi's own settings with its defaults filled in, which `pi.getSettings()` leaves out.

/** Pi applies these to its own requests only. */
export function retryPolicy(pi: ExtensionAPI): RetryPolicy {
  return SettingsManager.inMemory({ retry: pi.getSettings().retry }).getRetrySettings();
}

export function piCompaction(
  pi: ExtensionAPI,
  model: ExtensionContext["model"],
): ReturnType<SettingsManager["getCompactionSettings"]> {
  return SettingsManager.inMemory({ compaction: pi.getSettings().compaction }).getCompactionSettings(model);
}
