import type { AnyMachineSnapshot, AnyStateMachine } from "xstate";
import type { ChartName, WorldEvent } from "../../machines/world.ts";
import { type ChartStep, checkChartStep, checkSaving, endsAtLimit, type Flaw } from "./chart-invariants.ts";
import { forget, guessesOf } from "./guesses.ts";
import { nodesOf, stateId, type Trace, trace } from "./transitions.ts";

// One chart's transitions, each worked out once by XState and looked up ever after.

/** A snapshot without its counters and text. There is one object for each, so `===` compares them. */
export type Known = AnyMachineSnapshot & { index: number; results: Result[][]; guesses?: AnyMachineSnapshot[] };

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

/** Equal events get the same small number. It survives the copy that the orchestrator makes of a chart's news. */
export function numberOf(event: object & { [NUMBER]?: number }): number {
  if (event[NUMBER] !== undefined) return event[NUMBER];
  const key = JSON.stringify(event);
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  event[NUMBER] = numbers.get(key) as number;
  return event[NUMBER];
}

const actions = new Map<string, Action>();

/** Only news and a few effects' params matter to the search. Equal actions become one object. */
function essence({ type, params }: Action): Action {
  const action = { type, params: ["tell", "cancel", "release", "announce"].includes(type) ? params : undefined };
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
  readonly #chart: ChartName;
  readonly #machine: AnyStateMachine;
  readonly #known = new Map<string, Known>();

  constructor(chart: ChartName, machine: AnyStateMachine) {
    this.#chart = chart;
    this.#machine = machine;
  }

  intern(snapshot: AnyMachineSnapshot): Known {
    const state = { value: snapshot.value, context: forget(this.#chart, snapshot) };
    const key = JSON.stringify(state);
    let known = this.#known.get(key);
    if (!known) {
      known = Object.assign(this.#machine.resolveState(state), { index: this.#known.size, results: [] }) as Known;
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
    if (!from._nodes.some(({ transitions }) => transitions.has(event.type)))
      return [{ pair: [from, []], changed: false, atLimit: false, flaw: undefined }];

    // A chart never rests where an eventless transition is open to it.
    from.guesses ??= guessesOf(this.#chart, from)
      .map((context) => this.#machine.resolveState({ value: from.value, context }))
      .filter((guess) => trace(guess, { type: "nothing", at: 0 })[2].length === 0);

    const results = new Map<string, Result>();
    const paths = new Set<string>();
    for (const before of from.guesses) {
      const [after, actions, taken] = trace(before, event);
      const step: ChartStep = { chart: this.#chart, before, event, after, actions };
      // Guesses that take the same transitions write the same fields, so one of them is saved for all.
      const isNewPath = paths.size < paths.add(taken.join()).size;
      const flaw = checkChartStep(step) ?? (isNewPath && taken.length > 0 ? checkSaving(step) : undefined);
      const pair = [this.intern(after), actions.map(essence)] as const;
      const atLimit = endsAtLimit(step);
      const key = JSON.stringify([pair[0].index, pair[1], atLimit, flaw]);
      const changed = results.get(key)?.changed || pair[0] !== from || after.context !== before.context;
      results.set(key, { pair, changed, atLimit, flaw });
      for (const id of taken) this.covered.add(id);
    }
    return [...results.values()];
  }
}
