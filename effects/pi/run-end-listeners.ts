import type { App, RunEndListener } from "../api.ts";

export interface RunEndListeners {
  add: App["onRunEnd"];
  tell: (...end: Parameters<RunEndListener>) => Promise<void>;
}

/** Calls listeners as Pi calls handlers: one after another, each awaited, and none skipped because another threw. */
export function createRunEndListeners(): RunEndListeners {
  const listeners = new Set<RunEndListener>();
  return {
    add(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    async tell(end, ctx) {
      const errors: unknown[] = [];
      // A copy, so that a listener added meanwhile waits for the next run.
      for (const listener of [...listeners]) {
        try {
          await listener(end, ctx);
        } catch (error) {
          errors.push(error);
        }
      }
      // Pi shows it to the user.
      if (errors.length > 0) throw errors[0];
    },
  };
}
