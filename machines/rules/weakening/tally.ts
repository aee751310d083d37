/** A set that holds an item as often as it was added. */
export class Tally {
  readonly #counts = new Map<string, number>();

  constructor(items: string[] = []) {
    for (const item of items) this.add(item);
  }

  add(item: string): void {
    this.#counts.set(item, (this.#counts.get(item) ?? 0) + 1);
  }

  /** Removes one, and tells whether there was one. */
  take(item: string): boolean {
    const count = this.#counts.get(item) ?? 0;
    if (count > 0) this.#counts.set(item, count - 1);
    return count > 0;
  }
}

/** The items that `others` does not match one for one. */
export function surplus<T>(items: T[], others: T[], keyOf: (item: T) => string = String): T[] {
  const tally = new Tally(others.map(keyOf));
  return items.filter((item) => !tally.take(keyOf(item)));
}
