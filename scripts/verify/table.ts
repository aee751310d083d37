import type { AnyMachineSnapshot, AnyStateMachine } from "xstate";
import type { ChartName, WorldEvent } from "../../machines/world.ts";
import { type ChartStep, checkChartStep, checkSaving, endsAtLimit, type Flaw } from "./chart-invariants.ts";
import { withWatchedGuards } from "./guard-reads.ts";
import { Guesser } from "./guesser.ts";
import { forget } from "./guesses.ts";
import { mustBeHeardIn } from "./loop-invariants.ts";
import { nodesOf, stateId, type Trace, trace } from "./transitions.ts";

// One chart's transitions, each worked out once by XState and looked up ever after.

/** A snapshot without its counters and text. There is one object for each, so `===` compares them. */
export type Known = AnyMachineSnapshot & {
  index: number;
  /** The types of event that must be worked out in this state. */
  hears: Set<string>;
  results: Result[][];
  guesser?: Guesser;
};

type Action = Trace[1][number];

export interface Result {
  /** As `step` wants it from `advance`. */
  pair: readonly [Known, Action[]];
  /** The state or the real context changed. */
  changed: boolean;
  atLimit: boolean;
  flaw: Flaw | undefined;
}

const NUMBER = Symbol("number");
const numbers = new Map<string, number>();

/**
 * Equal events get the same small number. Its even part survives the copy that the orchestrator makes of a chart's
 * news. That copy is stamped with `userWaiting`, which guards read, so the stamp adds one.
 */
export function numberOf(event: { [NUMBER]?: number; userWaiting?: boolean }): number {
  if (event[NUMBER] === undefined) {
    const key = JSON.stringify(event);
    if (!numbers.has(key)) numbers.set(key, 2 * numbers.size);
    event[NUMBER] = numbers.get(key) as number;
  }
  return event[NUMBER] + (event.userWaiting ? 1 : 0);
}

const actions = new Map<string, Action>();

/** Only news, jobs' ids and a few effects' params matter to the search. Equal actions become one object. */
function essence({ type, params }: Action): Action {
  const { job } = (params ?? {}) as { job?: string };
  const action = { type, params: ["tell", "release", "announce"].includes(type) ? params : job && { job } };
  const key = JSON.stringify(action);
  if (!actions.has(key)) {
    if (type === "tell") {
      action.params = { ...(params as object) };
      numberOf(action.params as object);
    }
    actions.set(key, action);
  }
  return actions.get(key) as Action;
}

export class Table {
  /** The ids of the transitions that have been taken, and of the states that have been entered. */
  readonly covered = new Set<string>();
  /** Each guard that has read a field with no declared values, in words. */
  readonly undeclared = new Set<string>();
  readonly #chart: ChartName;
  readonly #machine: AnyStateMachine;
  readonly #known = new Map<string, Known>();
  /** Set while a transition is worked out. */
  #guesser: Guesser | undefined;

  constructor(chart: ChartName, machine: AnyStateMachine) {
    this.#chart = chart;
    this.#machine = withWatchedGuards(machine, (guard, field) => {
      const kind = this.#guesser?.read(field);
      if (kind === "undeclared") this.undeclared.add(`the ${chart} chart's guard ${guard} reads ${field}`);
      return kind === "holds declared fields";
    });
  }

  intern(snapshot: AnyMachineSnapshot): Known {
    const state = { value: snapshot.value, context: forget(this.#chart, snapshot) };
    const key = JSON.stringify(state);
    let known = this.#known.get(key);
    if (!known) {
      const resolved: AnyMachineSnapshot = this.#machine.resolveState(state);
      const types = resolved._nodes.flatMap(({ transitions }) => [...transitions.keys()]);
      const hears = new Set([...types, ...mustBeHeardIn(resolved)]);
      known = Object.assign(resolved, { index: this.#known.size, hears, results: [] }) as Known;
      this.#known.set(key, known);
      for (const node of nodesOf(this.#machine))
        if (node.path.length === 0 || known.matches(node.path.join("."))) this.covered.add(stateId(node));
    }
    return known;
  }

  /** Everything that the chart can do on this event, whatever its counters hold. */
  resultsOf(from: Known, event: WorldEvent): Result[] {
    const number = numberOf(event);
    from.results[number] ??= this.#workOut(from, event);
    return from.results[number];
  }

  #workOut(from: Known, event: WorldEvent): Result[] {
    if (!from.hears.has(event.type)) return [{ pair: [from, []], changed: false, atLimit: false, flaw: undefined }];

    const results = new Map<string, Result>();
    const savedPaths = new Set<string>();
    const hasEventless = from._nodes.some(({ always }) => always);
    from.guesser ??= new Guesser(this.#chart, from);
    this.#guesser = from.guesser;
    from.guesser.tryAll((before) => {
      // A chart never rests where an eventless transition is open to it.
      if (hasEventless && trace(before, { type: "nothing", at: 0 })[2].length > 0) return;
      const [after, actions, taken] = trace(before, event);
      const step: ChartStep = { chart: this.#chart, before, event, after, actions };
      let flaw = checkChartStep(step);
      // Guesses that take the same transitions write the same fields, so one of them is saved for all.
      // It cannot be the one whose clock started before 0, which the schema refuses.
      const path = taken.join();
      if (!flaw && path && !savedPaths.has(path) && !(before.context.since < 0)) {
        savedPaths.add(path);
        flaw = checkSaving(step);
      }
      const pair = [this.intern(after), actions.map(essence)] as const;
      const atLimit = endsAtLimit(step);
      const key = JSON.stringify([pair[0].index, pair[1], atLimit, flaw]);
      const changed = results.get(key)?.changed || pair[0] !== from || after.context !== before.context;
      results.set(key, { pair, changed, atLimit, flaw });
      for (const id of taken) this.covered.add(id);
    });
    this.#guesser = undefined;
    return [...results.values()];
  }
}
