import type {
  AnyActorScope,
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from "xstate";
import { charts } from "../../machines/world.ts";

// Names for the charts' states and transitions, and which transitions an event takes.

export interface Transition {
  /** As in `goal.unfinished.active.turn: turn.decided [reports ask]`. Adding or moving another does not change it. */
  id: string;
  source: string;
  /** The event's type, or "always". */
  event: string;
  /** Null if the chart stays where it is. */
  target: string | null;
}

/** As in `goal.unfinished.paused`. */
export function stateId(node: AnyStateNode): string {
  return [node.machine.id, ...node.path].join(".");
}

function guardName(guard: unknown): string {
  if (typeof guard === "string") return guard;
  if (typeof guard === "function") return guard.name;
  const { type, params = [] } = guard as { type: string; params?: unknown };
  return [type, ...(typeof params === "object" ? Object.values(params ?? {}) : [params])].join(" ");
}

function describe({ source: node, eventType, guard, target: [target] = [] }: AnyTransitionDefinition): Transition {
  const [source, event] = [stateId(node), eventType || "always"];
  const id = `${source}: ${event}${guard ? ` [${guardName(guard)}]` : ""}`;
  return { id, source, event, target: target ? stateId(target) : null };
}

/** The chart's root, and every state within it. */
export function nodesOf({ root }: AnyStateMachine): AnyStateNode[] {
  const within = (node: AnyStateNode): AnyStateNode[] => [node, ...Object.values(node.states).flatMap(within)];
  return within(root);
}

/** The transitions of these charts, or of all. */
export function listTransitions(machines: AnyStateMachine[] = Object.values(charts)): Transition[] {
  return machines
    .flatMap(nodesOf)
    .flatMap((node) => [...[...node.transitions.values()].flat(), ...(node.always ?? [])])
    .map(describe);
}

export type Trace = readonly [next: AnyMachineSnapshot, actions: { type: string; params?: unknown }[], taken: string[]];

/**
 * XState's `transition()`, with the ids of the transitions taken, eventless ones included.
 * It fits `step`'s third parameter, so wrapping it there traces a whole step.
 */
export function trace(snapshot: AnyMachineSnapshot, event: AnyEventObject): Trace {
  const actions: Trace[1] = [];
  const taken: string[] = [];
  // XState names the transitions only to an inspector, and its pure functions take none.
  const scope = {
    actionExecutor: ({ type, params }: Trace[1][number]) => actions.push({ type, params }),
    system: {
      _sendInspectionEvent: ({ _transitions = [] }: { _transitions?: AnyTransitionDefinition[] }) =>
        taken.push(..._transitions.map((transition) => describe(transition).id)),
    },
  };
  return [snapshot.machine.transition(snapshot, event, scope as unknown as AnyActorScope), actions, taken];
}
