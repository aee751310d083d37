import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";

// What the modes' effects hand to their screens.

/** How the transcript shows a mode's tools. */
export type ToolLook = Pick<ToolDefinition, "renderCall" | "renderResult">;

export interface PlanServices {
  /** Adds `create_plan` and the lock. */
  install(look: ToolLook): void;
  /** Why the model could not propose a plan, or null. */
  obstacle(): string | null;
  /** Whether a mode, this one or another, limits the model's tools. */
  isAnyModeOn(): boolean;
  /** Throws if another workflow is in the way. */
  enter(task: string, ctx: ExtensionContext): void;
  /** Shows the kept draft again, without a request. */
  reopen(): void;
}

/** A mode that the user switches on and off. `Entered` is what they are told as it starts. */
export interface ModeServices<Entered> {
  /** Adds the lock. The tools follow when the mode is first used. */
  install(look: ToolLook): void;
  /** Throws if the mode cannot work. */
  enter(ctx: ExtensionContext): Promise<Entered>;
  leave(ctx: ExtensionContext): void;
}
