import { parseArgs } from "@earendil-works/pi-coding-agent";

export interface AttachedInput {
  /** The command line's first prompt. */
  line: string;
  /** Piped input, then each `@file` in Pi's `<file>` tags. */
  attached: string;
}

/**
 * Pi glues piped input and `@file` arguments to the front of the first prompt, with nothing between them. The command
 * line says where the prompt starts. Searching the text for a command would let a piped log supply one.
 */
export function splitAttachedInput(text: string): AttachedInput | undefined {
  const [line] = parseArgs(process.argv.slice(2)).messages;
  if (!line || text === line || !text.endsWith(line)) return undefined;
  return { line, attached: text.slice(0, -line.length).trim() };
}
