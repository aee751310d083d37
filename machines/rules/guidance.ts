// What brings on a reminder or a context pointer.

// Only at the head of a pipeline: `npm test | tail` trims output and searches no code.
const SEARCH = /(?:^|[;\n(]|&&|\|\|)\s*(?:git\s+grep|[ef]?grep|rg|ag|ack|find|fd|head|tail|sed\s+-n)\s/;
const WHOLE_FILE = /(?:^|[;\n]|&&)\s*cat\s[^|<>]*$/;

/** Whether a tool call showed the model fragments, a whole file, or neither. */
export function kindOfLook(tool: string, input: Record<string, unknown>): "search" | "read" | null {
  if (tool === "grep" || tool === "find") return "search";
  // An offset alone is how a long file is read to its end.
  if (tool === "read") return input.limit ? "search" : "read";
  if (tool !== "bash") return null;
  const [command = ""] = String(input.command).split("<<", 1);
  return WHOLE_FILE.test(String(input.command)) ? "read" : SEARCH.test(command) ? "search" : null;
}

/** A whole word in any case, but not a piece of `Math.PI`, `.pi/plans` or `pi-tui`. */
export function mentions(prompt: string, keyword: string): boolean {
  // Only letters with case, since Chinese and Japanese put no space around a name.
  const letter = String.raw`\p{Lu}\p{Ll}\p{N}_`;
  const literal = keyword.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(`(?<![${letter}./-])${literal}(?![${letter}]|[./-][${letter}])`, "iu").test(prompt);
}
