import { asObject, parseObject } from "../json.ts";

const METADATA =
  /^(?:name|version|description|keywords|authors?|contributors|maintainers|licen[sc]e|homepage|repository|bugs|funding|private|publishConfig)$/;
const DEPENDENCIES = /^(?:d|(?:dev|peer|optional)D)ependencies$/;

const differ = (one: unknown, other: unknown): boolean => JSON.stringify(one) !== JSON.stringify(other);

/** Whether a package.json changed in more than its metadata and added dependencies. */
export function reconfiguresPackage(beforeText: string, afterText: string): boolean {
  const before = parseObject(beforeText);
  const after = parseObject(afterText);
  if (!before || !after) return true;
  return Object.keys({ ...before, ...after }).some((key) => {
    if (METADATA.test(key)) return false;
    if (!DEPENDENCIES.test(key)) return differ(before[key], after[key]);
    return Object.entries(asObject(before[key])).some(([name, range]) => differ(range, asObject(after[key])[name]));
  });
}
