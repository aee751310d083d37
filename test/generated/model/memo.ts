import { initialWorld } from "../../../machines/world.ts";
import { trace } from "../../../scripts/verify/transitions.ts";

// Equal snapshots are one object, so that each chart meets each event only once in a whole search.
const snapshots = new Map();
const traces = new WeakMap();

export function remembered(snapshot, event) {
  if (!traces.has(snapshot)) traces.set(snapshot, new Map());
  const [known, key] = [traces.get(snapshot), JSON.stringify(event)];
  if (!known.has(key)) {
    const [next, ...rest] = trace(snapshot, event);
    known.set(key, [interned(next), ...rest]);
  }
  return known.get(key);
}

function interned(snapshot) {
  const key = JSON.stringify([snapshot.machine.id, snapshot.value, snapshot.context]);
  if (!snapshots.has(key)) snapshots.set(key, snapshot);
  return snapshots.get(key);
}

export const BLANK = Object.fromEntries(Object.entries(initialWorld()).map(([name, chart]) => [name, interned(chart)]));
