import { clip } from "../format.ts";

/** Lines are cut to this before any pattern sees them, which bounds the work for each. */
const MAX_LINE = 400;

/** `web:test: ` and `packages/web test: `. Ordinary lines look like this too, so such a label must be announced. */
const TASK_LABEL = /^([^\s:]+(?:[: ]\S+)?):(?: |$)/;
const ANNOUNCEMENTS = [
  /^(\S+): cache (?:miss|hit|bypass)/, // turbo
  /^(\S+ \S+)\$ /, // pnpm
  /^(\S+ \S+): Exited with code \d+$/, // bun
  /^(\S+): (?:> [^\s@]*@|\$ )/, // lerna and nx
];
/** `[0] ` from concurrently, `[web]: ` from yarn, and `web-1  | ` from docker compose. */
const PLAIN_LABEL = /^(\[[\w@/.:-]+\]:?|[a-z][\w.-]*-\d+ +\|)(?: |$)/;

function linesOf(output: string): string[] {
  const lines = output.split(/\r\n?|\n/).map((line) => clip(line, MAX_LINE).trimEnd());
  return lines.filter((line, index) => line !== "" || lines[index - 1] !== "");
}

/** The lines of each task, without its label. Tools that run tasks side by side interleave their lines. */
export function streamsOf(output: string): string[][] {
  const lines = linesOf(output);
  const announced = new Set(
    lines.flatMap((line) => ANNOUNCEMENTS.flatMap((pattern) => line.match(pattern)?.[1] ?? [])),
  );
  const streams = new Map<string, string[]>();
  for (const line of lines) {
    const task = line.match(TASK_LABEL);
    const [prefix = "", label = ""] = (task && announced.has(task[1] ?? "") ? task : line.match(PLAIN_LABEL)) ?? [];
    const stream = streams.get(label) ?? [];
    stream.push(line.slice(prefix.length));
    streams.set(label, stream);
  }
  return [...streams.values()];
}
