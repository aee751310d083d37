// The Markdown around a command: fences, and the heading or label that a line stands under.
import { printedLines } from "./pasted.ts";
import { FORBIDDING_HEADING, PROOF_HEADING, VERIFIED_BY } from "./wording.ts";

/** What a heading or a label says of the lines under it. */
type Scope = "verified-by" | "proof" | "forbidden" | null;

export interface Block {
  /** A line of prose without its bullet, joined with the lines that it wraps onto, or the shell lines of a fence. */
  text: string;
  form: "heading" | "item" | "prose" | "fence" | "output";
  scope: Scope;
  /** It only introduces the list or fence after it. */
  isLabel: boolean;
}

const FENCE = /^\s*(`{3,}|~{3,}) *([\w-]*)[^`]*$/;
const SHELL = /^(?:|sh|bash|zsh|shell|console|terminal|shell-session|text|txt|powershell|pwsh)$/i;
const BULLET = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const HEADING = /^ {0,3}(#{1,6})\s+/;
/** A line that ends or starts so has only been wrapped. */
const WRAPS = /(?:,|&&|\b(?:and|or|not|by|npm|pnpm|yarn|bun|run|cargo|go|make))$/;
const CONTINUES = /^(?:and|or|is|are|exits|passes|must)\b/;

function scopeOf(title: string): Scope {
  const words = title.replace(/[*_:]/g, "").trim();
  const last = [...words.matchAll(VERIFIED_BY)].at(-1);
  if (last && last.index + last[0].length === words.length) return "verified-by";
  if (FORBIDDING_HEADING.test(words)) return "forbidden";
  return PROOF_HEADING.test(words.replace(/^\d+[.)] /, "")) ? "proof" : null;
}

/** The commands of a fence. Where there are prompts, the other lines are output. */
function commandsIn(lines: string[]): string {
  const joined = lines
    .map((line) => line.trim())
    .join("\n")
    .replace(/ ?\\\n/g, " ")
    .split("\n");
  const prompted = joined.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
  return (prompted.length > 0 ? prompted : joined).join("\n");
}

interface Line {
  text: string;
  form: Block["form"];
  /** A heading's level, or else the indentation. */
  depth: number;
}

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let fence: { marker: string; isShell: boolean; lines: string[] } | null = null;
  let previous = "";
  const raws = text.split("\n");
  const printed = printedLines(raws);
  for (const [index, raw] of raws.entries()) {
    const line = raw.trim();
    const [, marker, language = ""] = FENCE.exec(line.slice(0, 100)) ?? [];
    const last = lines.at(-1);
    if (fence) {
      if (!marker?.startsWith(fence.marker)) {
        if (fence.isShell && !printed.has(index)) fence.lines.push(line);
        continue;
      }
      lines.push({ text: commandsIn(fence.lines), form: "fence", depth: 0 });
      fence = null;
    } else if (marker) {
      fence = { marker, isShell: SHELL.test(language), lines: [] };
    } else if (printed.has(index)) {
      lines.push({ text: line, form: "output", depth: 0 });
    } else if (line) {
      const [heading, hashes = ""] = HEADING.exec(line) ?? [];
      const [bullet] = BULLET.exec(line) ?? [];
      const words = line.slice((heading ?? bullet ?? "").length);
      const isWrapped = previous && (WRAPS.test(previous.slice(-10)) || CONTINUES.test(line));
      if (heading) lines.push({ text: words, form: "heading", depth: hashes.length });
      else if (last && !bullet && isWrapped) last.text += ` ${line}`;
      else lines.push({ text: words, form: bullet ? "item" : "prose", depth: raw.search(/\S/) });
    }
    previous = marker || printed.has(index) || line.startsWith("#") ? "" : line;
  }
  if (fence) lines.push({ text: commandsIn(fence.lines), form: "fence", depth: 0 });
  return lines;
}

interface Label extends Line {
  scope: Scope;
  /** How many lines it has covered. */
  covered: number;
}

/** A label covers its list or fence, or else one line. The items of a list that it is in are other work. */
function covers(label: Label, line: Line): boolean {
  if (line.form === "heading") return false;
  if (line.form === "fence" || line.depth > label.depth) return true;
  return label.form === "prose" && (line.form === "item" || label.covered === 0);
}

export function blocksOf(text: string): Block[] {
  let section: { scope: Scope; depth: number } | null = null;
  let label: Label | null = null;
  return linesOf(text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ")).map((line) => {
    if (label && covers(label, line)) label.covered++;
    else label = null;
    const own = line.form === "fence" || line.form === "output" ? null : scopeOf(line.text.slice(-200));
    if (line.form === "heading" && (own || !section || line.depth <= section.depth))
      section = own ? { scope: own, depth: line.depth } : null;
    const scope = label?.scope ?? section?.scope ?? null;
    const isLabel = line.form !== "fence" && (own === "verified-by" || /(?:[:：]\**|\*\*)$/.test(line.text.slice(-4)));
    if (isLabel && own && line.form !== "heading") label = { ...line, scope: own, covered: 0 };
    return { text: line.text, form: line.form, scope, isLabel };
  });
}
