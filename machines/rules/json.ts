export type JsonObject = Record<string, unknown>;

/** Anything but an object counts as an empty one. */
export function asObject(value: unknown): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};
}

/** The strings of a value that may be one or a list. */
export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.){0,10000}"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|,(?=\s*[}\]])/g;

/** Allows a byte-order mark, comments and trailing commas. Undefined if it is still no JSON. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(text.trim().replace(STRING_OR_COMMENT, "$1")));
  } catch {
    return undefined;
  }
}
