import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

export interface StartGate {
  /** Wraps each command. */
  after(ctx: ExtensionContext, run: () => Promise<void>): Promise<void>;
  /** Call it once our other `session_start` handlers are registered. */
  openOnStart(): void;
}

/**
 * Pi takes prompts and commands while a session is still starting. They would run without its locks and under
 * Pi's own login, so they wait here. Create it before our other handlers.
 */
export function createStartGate(pi: ExtensionAPI): StartGate {
  const opened = Promise.withResolvers<void>();
  let isOpen = false;
  // Without a UI input comes in order, and a program that embeds Pi may never start the session.
  const holds = (ctx: ExtensionContext): boolean => !isOpen && ctx.hasUI;

  const wait = async (_event: unknown, ctx: ExtensionContext): Promise<void> => {
    if (holds(ctx)) await opened.promise;
  };
  pi.on("input", wait);
  pi.on("user_bash", wait);

  return {
    after: (ctx, run) => (holds(ctx) ? opened.promise.then(run) : run()),
    openOnStart() {
      pi.on("session_start", () => {
        isOpen = true;
        opened.resolve();
      });
    },
  };
}
