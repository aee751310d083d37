import { setImmediate } from "node:timers/promises";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { anyHas, type World } from "../../machines/world.ts";
import type { RunEndListener, Workflows } from "../api.ts";

export interface KeepAlive {
  /** Wraps each command. Without a UI it returns only when the work that it started has come to rest. */
  around(run: () => Promise<void>, ctx: ExtensionCommandContext): Promise<void>;
  commandIsOpen(): boolean;
  /** Does the same for work that a plain prompt set going, such as the reply to a goal's question. */
  afterRun: RunEndListener;
}

/** Print and JSON modes exit as soon as the prompt returns, so something must wait while a workflow is busy. */
export function createKeepAlive(workflows: Workflows, afterSettling: () => Promise<void>): KeepAlive {
  const commands = new Set<Promise<void>>();
  let commandIsWaiting = false;

  function until(done: (world: World) => boolean): Promise<void> {
    const { signal } = workflows.scope();
    return new Promise((resolve) => {
      const check = (): void => {
        if (!signal.aborted && !done(workflows.world())) return;
        unsubscribe();
        signal.removeEventListener("abort", check);
        resolve();
      };
      const unsubscribe = workflows.subscribe(check);
      signal.addEventListener("abort", check);
      check();
    });
  }

  const afterRun: RunEndListener = async ({ aborted }, ctx) => {
    if (ctx.hasUI || commandIsWaiting || (aborted && !workflows.world().run.matches("idle"))) return;
    // Pi starts the next run, or the next session, only once this listener has returned.
    await until(
      (world) =>
        !anyHas(world, "busy") ||
        world.run.matches("starting") ||
        world.handoff.matches({ underWay: { moving: "opening" } }),
    );
  };

  return {
    afterRun,
    commandIsOpen: () => commands.size > 0,
    async around(run, ctx) {
      const headless = !ctx.hasUI;
      // An abort is explained on the next tick, and a command should see the result.
      const running = workflows.world().run.matches("running") && ctx.isIdle() ? setImmediate().then(run) : run();
      commands.add(running);
      await running.finally(() => commands.delete(running));
      if (!headless || commandIsWaiting) return;
      commandIsWaiting = true;
      const { signal } = workflows.scope();
      do {
        await until((world) => !anyHas(world, "busy"));
        if (!signal.aborted) await ctx.waitForIdle();
        if (!signal.aborted) await afterSettling();
      } while (!signal.aborted && anyHas(workflows.world(), "busy"));
      // A handoff ends this scope from inside a command, which lasts until the new session is at rest.
      await Promise.allSettled(commands);
      commandIsWaiting = false;
    },
  };
}
