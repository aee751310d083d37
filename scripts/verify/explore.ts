import { chartNames } from "../../machines/world.ts";
import { stateName } from "../../persistence/record.ts";
import type { Flaw } from "./chart-invariants.ts";
import { type Host, type Move, OPENING, react } from "./host.ts";
import { isAtRest, judge } from "./invariants.ts";
import { movesOf } from "./moves.ts";
import { numberOf } from "./table.ts";
import { listTransitions, nodesOf, stateId } from "./transitions.ts";
import { type Node, type Outcome, type Seen, type Subject, Worlds } from "./worlds.ts";

// A breadth-first search, so the first path to a violation is a shortest one.

export interface Violation extends Flaw {
  /** Each move, with the states and effects that it led to. */
  path: { move: string; result: string }[];
}

export interface Exploration {
  states: number;
  edges: number;
  /** The first of each kind. */
  violations: Violation[];
  /** The guards that read a field with no declared values, which the search may never have seen true. */
  undeclared: string[];
  /** These two are known only if the search ran to its end. */
  unreachable: string[];
  neverTaken: string[];
}

/** A host, with its moves and its reactions, each worked out once. */
interface Place {
  host: Host;
  choices?: Choice[];
  states: Map<Node, State>;
}

interface Choice extends Pick<Move, "when" | "opens"> {
  move: Move;
  /** Where a node keeps the outcomes of its event. */
  slot: number;
  reactions: Map<Seen, Place | Flaw>;
  /** The restored charts that it has been tried on. */
  tried: Set<Node>;
}

interface State {
  place: Place;
  node: Node;
  cameBy: Edge | undefined;
  canRest: boolean;
  /** The states from which some move is sure to lead here, unless they were known to reach rest. */
  sources: State[];
}

interface Edge {
  from: State;
  move: Move;
  outcome: Outcome;
}

function pathTo(edge: Edge | undefined): Violation["path"] {
  if (!edge) return [];
  const { from, move, outcome } = edge;
  const states = chartNames.flatMap((chart) => {
    const [before, after] = [from.node, outcome.to].map(({ world }) => stateName(world[chart].value));
    return before === after ? [] : `${chart}.${after}`;
  });
  // Every job of a chart has the same id here, so it says nothing.
  const effects = outcome.seen.effects
    .filter((effect) => !effect.startsWith("cancel"))
    .map((effect) => effect.replace(/ \w+:0\.0$/, ""));
  const result = [states.join(", "), effects.join(", ")].filter(Boolean).join(" ▸ ");
  return [...pathTo(from.cameBy), { move: move.label + (outcome.seen.saved ? "" : ", and saving fails"), result }];
}

/** The first state from which no sequence of moves is sure to lead to rest. */
function firstTrap(states: State[]): State | undefined {
  const free = new Set(states.filter(({ canRest }) => canRest));
  for (const state of free) for (const source of state.sources) free.add(source);
  return states.find((state) => !free.has(state));
}

function coverage({ subject, tables }: Worlds): Pick<Exploration, "unreachable" | "neverTaken"> {
  const covered = new Set(chartNames.flatMap((chart) => [...tables[chart].covered]));
  const machines = chartNames.map((chart) => subject[chart]);
  const transitions = listTransitions(machines);
  // A state that only decides is left in the step that enters it.
  for (const { id, source } of transitions) if (covered.has(id)) covered.add(source);
  return {
    unreachable: machines
      .flatMap(nodesOf)
      .map(stateId)
      .filter((id) => !covered.has(id)),
    neverTaken: transitions.map(({ id }) => id).filter((id) => !covered.has(id)),
  };
}

interface Options {
  broken?: Partial<Subject>;
  /** Ends the search at the first violation. */
  bail?: boolean;
  /** The labels of the moves to try, for a smaller search. */
  only?: string[];
}

export function explore({ broken = {}, bail = false, only }: Options = {}): Exploration {
  const worlds = new Worlds(broken);
  const places = new Map<string, Place>();
  const choices = new Map<string, Choice>();
  const slots = new Map<number, number>();
  const states: State[] = [];
  const violations = new Map<string, Violation>();
  let edges = 0;

  function placeOf(host: Host): Place {
    const key = Object.values(host).join(";");
    return places.get(key) ?? (places.set(key, { host, states: new Map() }).get(key) as Place);
  }

  function visit(place: Place, node: Node, cameBy?: Edge): State {
    const state = { place, node, cameBy, canRest: isAtRest(place.host, node.view), sources: [] };
    place.states.set(node, state);
    states.push(state);
    return state;
  }

  function choicesOf(host: Host): Choice[] {
    return movesOf(host).flatMap((move) => {
      if (only && !only.includes(move.label)) return [];
      // Many hosts become one when Pi restarts, so they share the move.
      const key = move.label + numberOf(move.event) + JSON.stringify(move.host);
      if (!slots.has(numberOf(move.event))) slots.set(numberOf(move.event), slots.size);
      const slot = slots.get(numberOf(move.event)) as number;
      const { when, opens } = move;
      if (!choices.has(key)) choices.set(key, { move, when, opens, slot, reactions: new Map(), tried: new Set() });
      return choices.get(key) as Choice;
    });
  }

  function follow(from: State, { move, reactions }: Choice, outcome: Outcome, isSure: boolean): void {
    const { to, seen } = outcome;
    edges++;
    let reaction = reactions.get(seen);
    if (!reaction) {
      const host = react(move, seen);
      reaction = judge(move, seen, host) ?? placeOf(host);
      reactions.set(seen, reaction);
    }
    if (reaction === from.place && to === from.node) return;
    if ("invariant" in reaction) {
      const { message } = reaction;
      if (!violations.has(message)) violations.set(message, { ...reaction, path: pathTo({ from, move, outcome }) });
      return;
    }
    const next = reaction.states.get(to) ?? visit(reaction, to, { from, move, outcome });
    if (!isSure || from.canRest || !seen.saved || move.event.type === "fault") return;
    if (next.canRest) from.canRest = true;
    else next.sources.push(from);
  }

  function expand(from: State): void {
    const { place, node } = from;
    place.choices ??= choicesOf(place.host);
    for (const choice of place.choices) {
      const { when, opens, slot, tried } = choice;
      if (when && !when(node.view)) continue;
      const start = !opens ? node : opens === "same" ? worlds.reopen(node) : worlds.carry(node, opens !== "next");
      if (opens) {
        if (tried.has(start)) continue;
        tried.add(start);
      }
      start.outcomes[slot] ??= worlds.outcomesOf(start, choice.move.event);
      const outcomes = start.outcomes[slot];
      // Neither a crash nor a lucky guess at the counters counts as a way back to rest.
      const isSure = !opens && !from.canRest && outcomes[1]?.seen.saved !== true;
      for (const outcome of outcomes) follow(from, choice, outcome, isSure);
    }
  }

  visit(placeOf(OPENING), worlds.initial());
  for (const state of states) {
    expand(state);
    if (bail && violations.size > 0) break;
  }
  const ended = !bail || violations.size === 0;
  const trap = violations.size === 0 && firstTrap(states);
  if (trap) violations.set("", { invariant: 10, message: "there is no way back to rest", path: pathTo(trap.cameBy) });
  return {
    ...{ states: states.length, edges, violations: [...violations.values()] },
    undeclared: chartNames.flatMap((chart) => [...worlds.tables[chart].undeclared]),
    ...(ended ? coverage(worlds) : { unreachable: [], neverTaken: [] }),
  };
}
