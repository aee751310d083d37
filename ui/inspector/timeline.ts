import { createInspector, type StatelyInspectionEvent } from "@statelyai/inspect";
import type { Workflow } from "../../machines/workflow.ts";
import { declared } from "../../machines/world.ts";
import { diff } from "../../persistence/patch.ts";
import type { Charts } from "../../persistence/record.ts";
import type { Step, Update } from "./protocol.ts";

const WORKFLOWS = new Map<string, Workflow>(declared);

/** The steps that the page shows. Stately's inspection events go in, and each is kept as what it changed. */
export class Timeline {
  readonly steps: Step[] = [];
  readonly #inspector = createInspector({ send: (event) => this.#receive(event) });
  readonly #watchers = new Set<(update: Update) => void>();
  readonly #shown = new Map<string, { chart: object; headline?: string }>();
  #fed: Charts = {};
  /** The first step that the watchers have not seen, if any. */
  #unsent: number | null = null;

  /** `charts` is how they stand after the event, and must never be changed in place. */
  add(event: Step["event"], effects: Step["effects"], charts: Charts, more: Partial<Step> = {}): void {
    const before = this.#fed;
    this.#fed = charts;
    this.#publish(this.steps.length);
    this.#inspector.event("charts", event);
    for (const effect of effects) this.#inspector.event("runner", effect, { source: "charts" });
    for (const [name, chart] of Object.entries(charts)) {
      if (chart === before[name]) continue;
      const { state, ...context } = chart;
      this.#inspector.snapshot(name, { value: String(state), context }, { event });
    }
    Object.assign(this.steps.at(-1) ?? {}, more);
  }

  /** Makes the next step say everything, not only what changed. */
  restate(): void {
    this.#shown.clear();
    this.#fed = {};
  }

  /** Forgets every step. */
  clear(): void {
    this.steps.length = 0;
    this.restate();
    this.#publish(0);
  }

  /** Calls `watcher` with all the steps, then with each change. Returns a function that ends this. */
  watch(watcher: (update: Update) => void): () => void {
    watcher({ from: 0, steps: this.steps });
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  #receive(message: StatelyInspectionEvent): void {
    const step = this.steps.at(-1) as Step;
    if (message.type === "@xstate.event") {
      if (message.sourceId) step.effects.push(message.event);
      else this.steps.push({ event: message.event as Step["event"], effects: [], set: {} });
    } else if (message.type === "@xstate.snapshot") {
      const { value, context } = message.snapshot as unknown as { value: string; context: object };
      this.#show(step, message.sessionId, value, context);
    }
  }

  #show(step: Step, name: string, state: string, context: object): void {
    const before = this.#shown.get(name);
    const headline = WORKFLOWS.get(name)?.headline?.(state, context);
    const chart = { state, ...context };
    diff(before?.chart, chart, name, step.set);
    if (headline && headline.text !== before?.headline) step.headline ??= headline;
    this.#shown.set(name, { chart, headline: headline?.text });
  }

  #publish(from: number): void {
    if (this.#unsent === null) {
      queueMicrotask(() => {
        const update = { from: this.#unsent ?? 0, steps: this.steps.slice(this.#unsent ?? 0) };
        this.#unsent = null;
        for (const watcher of this.#watchers) watcher(update);
      });
    }
    this.#unsent = Math.min(this.#unsent ?? from, from);
  }
}
