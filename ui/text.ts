// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are what it removes
// The one boundary for text from a model, a file or a command on its way to a terminal.

const SEQUENCES =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text that a terminal shows rather than obeys. Line breaks stay. */
export function plain(text: string): string {
  return text.replace(SEQUENCES, "").replace(/\r\n?/g, "\n").replaceAll("\t", "  ").replace(CONTROLS, "");
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, " ").trim();
}
