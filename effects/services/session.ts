import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";

/** How a run ended, after all of Pi's retries and compactions. */
export interface RunEnd {
  /** "interrupted" includes Esc in Pi's retry delay, which Pi itself reports as a failure. */
  how: "completed" | "failed" | "interrupted";
  /** The model's last response. */
  reply: AssistantMessage | undefined;
  /** Pi aborted the run: for Esc, `/compact`, the session's end, or because a workflow stopped. */
  aborted: boolean;
  /**
   * Resolves once the charts know of this end. After an abort that is a tick later, when what follows has shown its
   * cause. Do not await it in the listener, which would hold up what follows.
   */
  toldCharts: Promise<void>;
}

export type RunEndListener = (end: RunEnd, ctx: ExtensionContext) => void | Promise<void>;

/** What a command may ask of Pi's session. */
export interface SessionServices {
  /** Stops the run or compaction under way, if there is one. */
  abort(ctx: ExtensionContext): void;
  /** Stops any work, then opens a new session. */
  startNew(ctx: ExtensionCommandContext): Promise<void>;
  /** Stops any work, then quits Pi. */
  quit(ctx: ExtensionCommandContext): Promise<void>;
  /** Waits until Pi would take a message. */
  untilReady(ctx: ExtensionCommandContext): Promise<void>;
  /** Without a UI this lasts until the run has ended, since print mode would exit before it began. */
  sendAsUser(text: string, ctx: ExtensionContext): Promise<void>;
  /** Pi's own compaction settings for this model, with its defaults filled in. */
  compaction(model: ExtensionContext["model"]): { enabled: boolean; reserveTokens: number };
}
