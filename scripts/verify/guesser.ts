import type { AnyMachineSnapshot, MachineContext } from "xstate";
import type { ChartName } from "../../machines/world.ts";
import { declaredFor, type Fields, type Guess } from "./guesses.ts";

// Chooses which combinations of the declared values to try in one state, by what the guards read.

/** For each guess, the index of the alternative that is taken. */
type Picks = number[];

function withField(context: MachineContext, [key = "", ...rest]: string[], value: unknown): MachineContext {
  return { ...context, [key]: rest.length > 0 ? withField(context[key], rest, value) : value };
}

export class Guesser {
  readonly #from: AnyMachineSnapshot;
  readonly #guesses: Guess[];
  /** The index of each declared field's guess, or null if it needs none. */
  readonly #declared = new Map<string, number | null>();
  /** The objects that hold declared fields, as `streaks` holds `streaks.idle`. */
  readonly #holders = new Set<string>();
  readonly #snapshots = new Map<string, AnyMachineSnapshot>();
  /** The guesses that guards have read during the present try. */
  readonly #read = new Set<number>();

  constructor(chart: ChartName, from: AnyMachineSnapshot) {
    const { guesses, known } = declaredFor(chart, from);
    this.#from = from;
    this.#guesses = guesses;
    for (const field of known) this.#declared.set(field, null);
    for (const [index, guess] of guesses.entries())
      for (const field of guess.flatMap(Object.keys)) this.#declared.set(field, index);
    for (const field of this.#declared.keys())
      for (const { index } of field.matchAll(/\./g)) this.#holders.add(field.slice(0, index));
  }

  /** Notes that a guard has read this field. */
  read(field: string): "declared" | "holds declared fields" | "undeclared" {
    const guess = this.#declared.get(field);
    if (guess === undefined) return this.#holders.has(field) ? "holds declared fields" : "undeclared";
    if (guess !== null) this.#read.add(guess);
    return "declared";
  }

  /**
   * Tries every combination of the guesses that guards read. The other guesses vary one at a time, for the sake of
   * actions and invariants: all combinations of them all would be a hundred thousand for each transition.
   */
  tryAll(attempt: (guessed: AnyMachineSnapshot) => void): void {
    const usual: Picks = this.#guesses.map(() => 0);
    const readBy = new Map<string, number[]>();
    const tryOnce = (picks: Picks): number[] => {
      const key = picks.join();
      if (!readBy.has(key)) {
        this.#read.clear();
        attempt(this.#snapshotOf(picks));
        readBy.set(key, [...this.#read]);
      }
      return readBy.get(key) as number[];
    };

    // Each guess that a try reads branches it, unless an earlier branch has chosen that guess already.
    const branch = (picks: Picks, chosen: number[]): void => {
      const next = tryOnce(picks).find((guess) => !chosen.includes(guess));
      if (next !== undefined) for (const each of this.#vary(picks, next)) branch(each, [...chosen, next]);
    };
    branch(usual, []);
    for (const guess of this.#guesses.keys())
      for (const picks of this.#vary(usual, guess)) {
        // An action may carry this value to a guard, which then goes on to read more.
        const readsMore = tryOnce(picks).some((other) => !tryOnce(usual).includes(other));
        if (readsMore) branch(picks, [guess]);
      }
  }

  #vary(picks: Picks, guess: number): Picks[] {
    return (this.#guesses[guess] ?? []).map((_fields, alternative) => picks.with(guess, alternative));
  }

  #snapshotOf(picks: Picks): AnyMachineSnapshot {
    const key = picks.join();
    if (!this.#snapshots.has(key)) {
      const chosen = this.#guesses.map((guess, index) => ({ ...guess[0], ...guess[picks[index] ?? 0] }));
      const fields: Fields = Object.assign({}, ...chosen);
      let { context } = this.#from;
      for (const [field, value] of Object.entries(fields)) context = withField(context, field.split("."), value);
      this.#snapshots.set(key, this.#from.machine.resolveState({ value: this.#from.value, context }));
    }
    return this.#snapshots.get(key) as AnyMachineSnapshot;
  }
}
