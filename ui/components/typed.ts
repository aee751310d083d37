/** Pi's editor and input drop ESC from a paste but keep these, which a terminal obeys too. */
const KEPT_CONTROLS = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** A line that Pi's editor or input drew, made safe without losing its cursor and styles. */
export function safelyTyped(line: string): string {
  return line.replace(KEPT_CONTROLS, "");
}
