import type { RetryPolicy } from "@earendil-works/pi-ai";
import { type ExtensionAPI, SettingsManager } from "@earendil-works/pi-coding-agent";

/** Pi's own retry settings, which it applies to its own requests only. */
export function retryPolicy(pi: ExtensionAPI): RetryPolicy {
  return SettingsManager.inMemory({ retry: pi.getSettings().retry }).getRetrySettings();
}
