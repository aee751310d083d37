import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";

// What the modes' effects hand to their screens.

/** How the transcript shows a mode's tools. */
export type ToolLook = Pick<ToolDefinition, "renderCall" | "renderResult">;

export interface PlanServices {
  /** Adds `create_plan` and the lock. */
  install(look: ToolLook): void;
  /** Why the model could not propose a plan, or null. */
  obstacle(): string | null;
  /** Throws if another workflow is in the way. */
  enter(task: string, ctx: ExtensionContext): void;
  /** Shows the kept draft again, without a request. */
  reopen(): void;
}

export interface SemanticServices {
  /** Adds the lock. The tools follow when the mode is first used. */
  install(look: ToolLook): void;
  /** Throws if the mode cannot work. Gives the command that will verify patches, if there is one. */
  enter(ctx: ExtensionContext): Promise<string | null>;
  leave(ctx: ExtensionContext): void;
}
