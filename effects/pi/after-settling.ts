import { setImmediate } from "node:timers/promises";
import type { App } from "../api.ts";

const COMMAND = "statecraft --settled";

/**
 * Pi holds back every prompt and command until all `agent_settled` handlers have returned, and says so in no other
 * way. The returned function resolves once they have, and once whatever the user typed meanwhile has had its turn.
 */
export function createAfterSettling({ command, invoke }: App): () => Promise<void> {
  const waiting: (() => void)[] = [];
  command(COMMAND, { description: "", run: () => waiting.shift()?.() });
  return async () => {
    await new Promise<void>((resolve) => {
      waiting.push(resolve);
      invoke(`/${COMMAND}`);
    });
    await setImmediate();
  };
}
