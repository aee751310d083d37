import type { CacheWarmingDecisionEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";

export interface FastMode {
  isOn(): boolean;
  toggle(): void;
  /** How many times the standard price the priority tier costs, or null if this model has no such tier. */
  priceFactor(model: ExtensionContext["model"]): number | null;
}

export interface CacheWarming {
  /** Why this project is not warmed, if it is not. */
  veto(cwd: string): string | undefined;
  setEnabled(cwd: string, enabled: boolean): Promise<void>;
  /** Pi's latest decision, when it was made, and whether the project's veto overrode it. */
  lastDecision(): (CacheWarmingDecisionEvent & { at: number; vetoed: boolean }) | undefined;
  /** The session's refreshes. `cost` and `avoided` are in dollars. */
  balance(ctx: ExtensionContext): { count: number; cost: number; avoided: number };
}
