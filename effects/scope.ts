import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Unstamped, World } from "../machines/world.ts";
import type { Scope } from "./api.ts";

export interface OwnedScope extends Scope {
  cancel(job: string): void;
  end(): void;
}

export function createScope(ctx: ExtensionContext, world: () => World, send: (event: Unstamped) => void): OwnedScope {
  const life = new AbortController();
  const jobs = new Map<string, AbortController>();
  const cancel = (name: string): void => {
    jobs.get(name)?.abort();
    jobs.delete(name);
  };
  return {
    ctx,
    world,
    cancel,
    signal: life.signal,
    send(event) {
      if (!life.signal.aborted) send(event);
    },
    job(name) {
      if (life.signal.aborted) return life.signal;
      cancel(name);
      const job = new AbortController();
      jobs.set(name, job);
      return job.signal;
    },
    end() {
      life.abort();
      for (const name of jobs.keys()) cancel(name);
    },
  };
}

/** Resolves true after `ms`, or false as soon as `signal` aborts. */
export async function delay(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(ms, true, { signal }).catch(() => false);
}
