import { clip } from "./format.ts";

/** One thing on screen. Focus is left out: it moves to the terminal whenever the user confirms. */
export interface Item {
  role: string;
  name: string;
  value: string;
  /** Whether it is a control, and so has a number. */
  control: boolean;
  /** Such as "disabled" or "checked". */
  states: string[];
}

export type Action =
  | { action: "click"; element: number }
  | { action: "type"; element: number; text: string }
  | { action: "key"; key: string; element?: number };
export type Step = { action: "apps" } | { action: "observe"; app: string } | Action;

const USAGE = "Usage: /computer [apps | observe <app> | click <n> | type <n> <text> | key <name> [n]]";

export function parseStep(args: string): Step {
  const match = (pattern: RegExp): string[] => pattern.exec(args)?.slice(1) ?? [];
  if (/^(apps)?$/i.test(args)) return { action: "apps" };
  const [app] = match(/^observe\s+(.+)$/i);
  if (app) return { action: "observe", app };
  const [clicked] = match(/^click\s+(\d+)$/i);
  if (clicked) return { action: "click", element: Number(clicked) };
  const [field, text] = match(/^type\s+(\d+)\s(.+)$/is);
  if (text) return { action: "type", element: Number(field), text };
  const [key, target] = match(/^key\s+(\S+)(?:\s+(\d+))?$/i);
  if (key) return { action: "key", key, element: target ? Number(target) : undefined };
  throw new Error(USAGE);
}

const KEYS = "Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight";
const MODIFIERS = "Ctrl Shift Alt Meta";
const ALIASES = new Map(
  Object.entries({ esc: "escape", return: "enter", control: "ctrl", cmd: "meta", option: "alt" }),
);

/** `ctrl+s` as the library spells it, with the key last. */
export function parseKey(typed: string): { key: string; held: string[] } {
  const spelled = (names: string, word: string): string | undefined =>
    names.split(" ").find((name) => [word, `arrow${word}`].includes(name.toLowerCase()));
  const words = typed
    .toLowerCase()
    .split("+")
    .map((word) => ALIASES.get(word) ?? word);
  const last = words.pop() ?? "";
  const key = /^[a-z0-9]$/.test(last)
    ? last
    : /^f([1-9]|1[0-2])$/.test(last)
      ? last.toUpperCase()
      : spelled(KEYS, last);
  const held = words.flatMap((word) => spelled(MODIFIERS, word) ?? []);
  if (key && held.length === words.length) return { key, held };
  throw new Error(
    `${quoted(typed)} is not a key. Use a letter, a digit, F1 to F12, ${KEYS.replaceAll(" ", ", ")}; ` +
      "put Ctrl+, Shift+, Alt+ or Meta+ before it if needed.",
  );
}

/** On one line, with every invisible character spelled out, so that what the user approves is what they read. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

export function label({ role, name }: Item): string {
  return `${role.replaceAll("_", " ")}${name && ` ${quoted(clip(name, 200))}`}`;
}

/** The controls that `item`'s role and name could mean. */
export function matches<T extends Item>(items: T[], { role, name }: Item): T[] {
  return items.filter((other) => other.control && other.role === role && other.name === name);
}

export function numbered<T extends Item>(items: T[], number: number): T {
  const controls = items.filter(({ control }) => control);
  const item = controls[number - 1];
  if (!item) throw new Error(`There is no control ${number}; the observation has ${controls.length}.`);
  const count = matches(items, item).length;
  if (count > 1) throw new Error(`${label(item)} is ambiguous: ${count} controls have that role and name.`);
  if (item.states.includes("disabled")) throw new Error(`${label(item)} is disabled.`);
  return item;
}

export function listItems(items: Item[]): string[] {
  let number = 0;
  return items.map((item) => {
    const states = item.control && matches(items, item).length > 1 ? [...item.states, "ambiguous"] : item.states;
    const value = item.value && ` = ${quoted(clip(item.value, 200))}`;
    const mark = item.control ? String(++number) : "";
    return `${mark.padStart(3)}  ${label(item)}${value}${states.length > 0 ? ` (${states.join(", ")})` : ""}`;
  });
}
