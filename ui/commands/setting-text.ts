import { isObject } from "../../persistence/files.ts";
import type { EffectiveSetting, SettingsStore } from "../../persistence/settings/store.ts";
import { oneLine } from "../text.ts";

// Settings as people read and type them: on, 600, a list with commas, a table as JSON.

export function showValue(value: unknown): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return editableValue(value) || "none";
}

/** What the user starts from when they edit a value. */
export function editableValue(value: unknown): string {
  return oneLine(isObject(value) ? JSON.stringify(value) : [value].flat().join(", "));
}

/** Text that does not parse stays text, so that the store's error quotes it. */
export function parseValue({ schema }: EffectiveSetting, text: string): unknown {
  const like = (sample: unknown, word: string): unknown =>
    typeof sample === "number" && word !== "" && !Number.isNaN(Number(word)) ? Number(word) : word;
  const sample = schema.default;
  if (isObject(sample)) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  if (!Array.isArray(sample)) return like(sample, text.trim());
  // The comma of "ctrl+," is a key.
  const words = text.split(/(?<!\+),|\s/).filter(Boolean);
  return words.map((word) => like(sample[0], word));
}

export function describeSetting({ schema, source }: EffectiveSetting, store: SettingsStore): string {
  const origin = source === "default" || source === store.path ? "" : ` Set by ${oneLine(source)}.`;
  return `${schema.description}. Default: ${showValue(schema.default)}.${origin}`;
}
