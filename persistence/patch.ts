import { isDeepStrictEqual } from "node:util";
import { isObject } from "./files.ts";

/** New values by dotted path, as in `{"goal.used.turns": 3}`. */
export type Patch = Record<string, unknown>;

/** An object with a key that no path can name, such as a file's name, is written whole. */
function fitsPath(key: string): boolean {
  return !key.includes(".") && key !== "__proto__";
}

/** Whether `after` keeps every key or index of `before`, so that setting paths can turn one into the other. */
function grows(before: unknown, after: unknown): boolean {
  if (Array.isArray(before) && Array.isArray(after)) return after.length >= before.length;
  if (!isObject(before) || !isObject(after)) return false;
  return Object.keys(before).every((key) => Object.hasOwn(after, key)) && Object.keys(after).every(fitsPath);
}

/** Only what changed, so a long text is stored once. */
export function diff(before: unknown, after: unknown, path = "", patch: Patch = {}): Patch {
  if (before === after) return patch;
  if (grows(before, after)) {
    for (const [key, value] of Object.entries(after as object)) {
      diff((before as Patch)[key], value, path ? `${path}.${key}` : key, patch);
    }
  } else if (!isDeepStrictEqual(before, after)) patch[path] = after;
  return patch;
}

/** Changes `target` in place. Throws on a path that leads nowhere. */
export function applyPatch(target: object, patch: Patch): void {
  for (const [path, value] of Object.entries(patch)) {
    const keys = path.split(".");
    const last = keys.pop() ?? "";
    const parent = keys.reduce<unknown>(
      (node, key) => node && Object.hasOwn(node, key) && (node as Patch)[key],
      target,
    );
    // A gap in an array would pass for an item.
    if (Array.isArray(parent) ? !(Number(last) <= parent.length) : !isObject(parent) || !fitsPath(last))
      throw new Error(`it sets the unknown field ${path}`);
    // Pi keeps entries by reference, and a later patch may write inside this value.
    (parent as Patch)[last] = typeof value === "object" ? structuredClone(value) : value;
  }
}
