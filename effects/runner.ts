import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { refusalOf } from "../machines/admission.ts";
import type { RestoreCause } from "../machines/events.ts";
import { type Step, step, stepUnsaved } from "../machines/orchestrator.ts";
import { messageOf } from "../machines/rules/errors.ts";
import { statusOf } from "../machines/status.ts";
import {
  type Effect,
  type Effects,
  initialWorld,
  type Status,
  type Unstamped,
  type World,
  type WorldEvent,
} from "../machines/world.ts";
import { goalHandedOffElsewhere, handoffTarget } from "../persistence/handed-off.ts";
import { ENTRY_TYPE, Journal } from "../persistence/journal.ts";
import { restore } from "../persistence/restore.ts";
import type { Change, Handlers, Scope, Stop, Workflows } from "./api.ts";
import { createScope, type OwnedScope } from "./scope.ts";

/** The scope ends jobs, and the report tool's open call reads its answer and release from the published change. */
type Unhandled = "cancel" | "answer" | "release";
export type AllHandlers = Handlers<Exclude<keyof Effects, Unhandled>>;

/** The one way through: transition, save, run the effects, publish. */
export class Runner implements Workflows {
  handlers!: AllHandlers;
  readonly #pi: ExtensionAPI;
  readonly #listeners = new Set<(ctx: ExtensionContext, change: Change) => void>();
  /** Effects call Pi and Pi calls back, so an event can arrive while another is under way. */
  readonly #queue: Unstamped[] = [];
  /** Listeners that have thrown, of which the user is told once. */
  readonly #failed = new WeakSet<object>();
  #serial = 0;
  #world = initialWorld();
  #scope?: OwnedScope;
  #journal?: Journal;
  #damage: string | null = null;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  world = (): World => this.#world;
  status = (): Status => statusOf(this.#world);
  damage = (): string | null => this.#damage;
  send = (event: Unstamped): void => this.#scope?.send(event);

  scope(): Scope {
    if (!this.#scope) throw new Error("The session has not started yet.");
    return this.#scope;
  }

  request(event: Unstamped): void {
    const refusal = refusalOf(this.#world, event);
    if (refusal) throw new Error(refusal);
    this.send(event);
  }

  subscribe(listener: (ctx: ExtensionContext, change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  onStop(listener: (stop: Stop, ctx: ExtensionContext) => void): void {
    this.subscribe((ctx, { event, effects }) => {
      if (event.type === "restored") return;
      for (const { type, params } of effects) {
        const stopped = type === "announce" && this.status()[params.workflow];
        if (stopped) listener({ workflow: params.workflow, state: stopped.state, reason: stopped.reason ?? "" }, ctx);
      }
    });
  }

  async askUser<T>(question: string, dialog: () => Promise<T>): Promise<T> {
    const { send } = this.scope();
    send({ type: "dialog.opened", question });
    return dialog().finally(() => send({ type: "dialog.closed" }));
  }

  /** Loads the current branch into a new scope, and lets each chart say how it recovers. */
  open(ctx: ExtensionContext, why: RestoreCause, autoResume: boolean): Scope {
    this.close();
    const id = ctx.sessionManager.getSessionId();
    const { world: saved, session, damage, isOldFormat } = restore(ctx.sessionManager);
    const moved = goalHandedOffElsewhere(ctx.sessionManager, saved);
    const world = moved ? { ...saved, goal: moved } : saved;
    const scope = createScope(ctx, this.world, (event) => this.#enqueue(event));
    const target = handoffTarget(world);
    const restored = {
      type: "restored",
      // `pi --fork` copies the file before Pi starts, so only the id tells.
      cause: damage ? "damaged" : session !== null && session !== id ? "fork" : why,
      autoResume,
      targetMissing: Boolean(target && !existsSync(target)),
    } as const;

    this.#scope = scope;
    this.#world = world;
    this.#damage =
      damage && `The saved workflow state cannot be read in full: ${damage}. Nothing will run until you start it.`;
    this.#journal = undefined;
    // Damage is not written over until something really changes: a newer version may be able to read it.
    if (this.#damage) {
      this.#run({ type: "notice", params: { text: this.#damage, level: "error" } }, scope);
      scope.send(restored);
    }
    const hasBase = session === id && !damage && !moved && !isOldFormat;
    this.#journal = new Journal(id, this.#world, hasBase, (entry) => this.#pi.appendEntry(ENTRY_TYPE, entry));
    if (!damage) scope.send(restored);
    return scope;
  }

  /** A last try at what could not be saved before, or a stop that the user has seen would be forgotten. */
  flush(): void {
    try {
      this.#journal?.save(this.#world, "fault");
    } catch {
      // The user was told when it first failed.
    }
  }

  close(): void {
    this.#scope?.end();
  }

  #enqueue(event: Unstamped): void {
    if (this.#queue.push(event) > 1) return;
    try {
      for (const next of this.#queue) if (this.#scope) this.#process(next, this.#scope);
    } finally {
      this.#queue.length = 0;
    }
  }

  #process(unstamped: Unstamped, scope: OwnedScope): void {
    const stamp = { at: Date.now(), serial: ++this.#serial, userWaiting: scope.ctx.hasPendingMessages() };
    const event = { ...unstamped, ...stamp } as WorldEvent;
    const before = this.#world;
    const { world, effects } = this.#saved(event);
    this.#world = world;
    for (const effect of effects) this.#run(effect, scope);
    if (world === before && effects.length === 0 && event.type !== "restored") return;
    this.#publish({ event, effects }, scope);
  }

  /** A listener that throws must keep neither the others from hearing, nor the queued events from being handled. */
  #publish(change: Change, scope: OwnedScope): void {
    for (const listener of this.#listeners) {
      try {
        listener(scope.ctx, change);
      } catch (error) {
        if (this.#failed.has(listener)) continue;
        this.#failed.add(listener);
        const text = `A part of statecraft could not follow the work, which goes on: ${messageOf(error)}`;
        this.#run({ type: "notice", params: { text, level: "warning" } }, scope);
      }
    }
  }

  #saved(event: WorldEvent): Step {
    const next = step(this.#world, event);
    try {
      const effects = next.effects.flatMap(({ type }) => (type === "cancel" ? [] : [type]));
      if (next.world !== this.#world && this.#journal?.save(next.world, event.type, effects)) this.#damage = null;
      return next;
    } catch (error) {
      const text = `The session could not be saved (${messageOf(error)})`;
      const { world, effects } = stepUnsaved(this.#world, event, text);
      return {
        world,
        effects: [
          ...effects,
          { type: "notice", params: { text: `${text}, so nothing new was started.`, level: "error" } },
        ],
      };
    }
  }

  #run({ type, params }: Effect, scope: OwnedScope): void {
    if (type === "cancel") {
      scope.cancel(params.job);
      return;
    }
    if (type === "answer" || type === "release") return;
    const handler = this.handlers[type] as (params: unknown, scope: Scope) => void | Promise<void>;
    // An async wrapper, so that a throw and a rejection take one path. The handler still starts at once.
    (async () => handler(params, scope))().catch((error) => {
      if (scope.signal.aborted || type === "notice") return;
      const message = `statecraft could not run ${type}: ${messageOf(error)}`;
      this.#run({ type: "notice", params: { text: message, level: "error" } }, scope);
      scope.send({ type: "fault", message, ...(params && "job" in params && { job: params.job }) });
    });
  }
}
