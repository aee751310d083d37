import type { App, GoalServices, Handlers, StatusSection } from "./api.ts";
import type { Briefing } from "./briefing.ts";
import type { Guard } from "./guard/vet.ts";
import type { RunListener } from "./pi/runs.ts";

/** What several features use, besides the `App`. */
export interface Shared {
  briefing: Briefing;
  guard: Guard;
  goals: GoalServices;
  runs: RunListener;
  /** Resolves once Pi takes input again after a run, and what the user typed meanwhile has had its turn. */
  afterSettling(): Promise<void>;
  /** What features have added to `/status`. */
  statusSections: StatusSection[];
}

// biome-ignore lint/suspicious/noConfusingVoidType: most features are functions that return nothing.
type SomeHandlers = Partial<Handlers> | void;

/** Adds its commands, tools and listeners, and returns the handlers of its effects, if it has any. */
export type Feature<Provided = SomeHandlers> = (app: App, shared: Shared) => Provided;

/** The handlers that these functions return, in one type, so that `tsc` can tell when an effect has none. */
type HandlersOf<Parts> = Parts extends readonly [(...args: never[]) => infer Provided, ...infer Rest]
  ? (Provided extends object ? Provided : unknown) & HandlersOf<Rest>
  : unknown;

/** Several features as one, added in this order. */
export function allOf<Parts extends readonly Feature[]>(...parts: Parts): Feature<object & HandlersOf<Parts>> {
  return (app, shared) => Object.assign({}, ...parts.map((part) => part(app, shared)));
}

/** A feature whose effects offer services to its screens and commands, which may not import them. */
export function withServices<
  Services,
  Users extends readonly ((app: App, services: Services) => SomeHandlers)[],
  Own extends Partial<Handlers> = Record<never, never>,
>(effects: Feature<{ services: Services; handlers?: Own }>, ...users: Users): Feature<Own & HandlersOf<Users>> {
  return (app, shared) => {
    const { services, handlers } = effects(app, shared);
    return Object.assign({}, handlers, ...users.map((user) => user(app, services)));
  };
}
