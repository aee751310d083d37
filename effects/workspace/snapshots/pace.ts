import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Synchronous file calls are several times faster than promised ones, so long loops use them and pause for the UI. */
export class Pace {
  readonly signal: AbortSignal;
  #resumedAt = performance.now();

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  get isDue(): boolean {
    return performance.now() - this.#resumedAt > SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.signal.throwIfAborted();
    this.#resumedAt = performance.now();
  }
}
