import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../api.ts";
import { piCompaction } from "../pi/settings.ts";

export interface Thresholds {
  /** The context size, in tokens, at which we act; Infinity if we never do. */
  ours: number;
  /** The size above which Pi compacts by itself. */
  pi: number;
  keepRecentTokens: number;
  /** The goal hands off instead of compacting. */
  fresh: boolean;
}

export function thresholdsOf({ pi, settings, workflows }: App, { model }: ExtensionContext): Thresholds {
  const { enabled, reserveTokens, keepRecentTokens } = piCompaction(pi, model);
  const { autoCompaction } = settings.current;
  const { goal } = workflows.world();
  const window = model?.contextWindow || Number.POSITIVE_INFINITY;
  const percent = window * (1 - autoCompaction.percentRemaining / 100);
  const fresh = goal.context.fresh && goal.matches({ unfinished: "active" });
  const compacts = enabled && autoCompaction.enabled && autoCompaction.percentRemaining > 0;
  return {
    // `--fresh` is asked for by name, so it holds whatever is switched off, and must get in ahead of Pi.
    ours: fresh ? Math.min(percent, window - reserveTokens) : compacts ? percent : Number.POSITIVE_INFINITY,
    pi: window - reserveTokens,
    keepRecentTokens,
    fresh,
  };
}
