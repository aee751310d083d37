import { isDeepStrictEqual } from "node:util";
import { isObject } from "./files.ts";

/** New values by dotted path, as in `{"goal.used.turns": 3}`. */
export type Patch = Record<string, unknown>;

/** Whether `after` keeps every key or index of `before`, so that setting paths can turn one into the other. */
function grows(before: unknown, after: unknown): boolean {
  if (Array.isArray(before) && Array.isArray(after)) return after.length >= before.length;
  return isObject(before) && isObject(after) && Object.keys(before).every((key) => key in after);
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
    if (!parent || typeof parent !== "object" || last === "__proto__")
      throw new Error(`it sets the unknown field ${path}`);
    // Pi keeps entries by reference, and a later patch may write inside this value.
    (parent as Patch)[last] = typeof value === "object" ? structuredClone(value) : value;
  }
}
