import { type AnyStateMachine, createMachine, type MachineContext } from "xstate";

// Finds out which fields of its context a chart's guards read.

/** Hears of each field by its path, as in `streaks.idle`. Returns whether to hear of the fields within it too. */
export type OnRead = (guard: string, field: string) => boolean;

type Args = { context: MachineContext };
/** XState calls `check` for a guard made with `and`, `or` or `not`. */
type Guard = ((args: Args, params: unknown) => boolean) & {
  check?(snapshot: unknown, args: Args, guard: Guard): boolean;
};

function watched(value: object, prefix: string, onRead: (field: string) => boolean): object {
  // A copy, because a proxy of a frozen object may not answer with another proxy.
  return new Proxy(Array.isArray(value) ? [...value] : { ...value }, {
    get(target, key) {
      const inner = Reflect.get(target, key);
      if (typeof key === "symbol") return inner;
      const goesDeeper = onRead(prefix + key) && typeof inner === "object" && inner !== null;
      return goesDeeper ? watched(inner, `${prefix}${key}.`, onRead) : inner;
    },
  });
}

function watchedGuard(name: string, guard: Guard, onRead: OnRead): Guard {
  const watch = (args: Args): Args => ({ ...args, context: watched(args.context, "", (field) => onRead(name, field)) });
  const wrapper: Guard = (args, params) => guard(watch(args), params);
  const { check } = guard;
  if (check) wrapper.check = (snapshot, args) => check(snapshot, watch(args), guard);
  // A transition's id holds the name of its inline guard.
  return Object.defineProperty(wrapper, "name", { value: guard.name });
}

/** The same chart, whose guards report what they read, whether they are named or written inline. */
export function withWatchedGuards({ config, implementations }: AnyStateMachine, onRead: OnRead): AnyStateMachine {
  function copy(part: unknown, key = ""): unknown {
    if (key === "guard" && typeof part === "function") return watchedGuard("(inline)", part as Guard, onRead);
    if (Array.isArray(part)) return part.map((each) => copy(each));
    if (typeof part !== "object" || part === null || key === "context") return part;
    return Object.fromEntries(Object.entries(part).map(([name, each]) => [name, copy(each, name)]));
  }
  const named = Object.entries(implementations.guards as Record<string, Guard>);
  const guards = Object.fromEntries(named.map(([name, guard]) => [name, watchedGuard(name, guard, onRead)]));
  return createMachine(copy(config) as never, { ...implementations, guards } as never);
}
