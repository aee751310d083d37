import { clip } from "./format.ts";

const SLUG_CHARACTERS = 64;
/** A file name has at most 255 bytes, and a character up to four. */
const SLUG_BYTES = 160;

/** Words of any script, joined by hyphens. Only Latin letters lose their accents: elsewhere marks are spelling. */
export function slugOf(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  const characters = [...(words ?? []).join("-")].slice(0, SLUG_CHARACTERS);
  while (new TextEncoder().encode(characters.join("")).length > SLUG_BYTES) characters.pop();
  return characters.join("").replace(/-$/, "") || "plan";
}

export function planPath(at: number, subject: string): string {
  const time = new Date(at).toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  return `.pi/plans/${time}-${slugOf(subject)}.md`;
}

function proseOf(content: string): string[] {
  return content.replace(/^[ \t]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?^[ \t]*\1.*$/gm, "").split(/\r?\n/);
}

export function titleOf(content: string): string {
  const first = proseOf(content).find((line) => line.trim()) ?? "";
  return clip(first.trim().replace(/^#+\s*(?:plan\s*[:–—-]\s*)?/i, ""), 200) || "Plan";
}

/** Models give a command as Markdown code, and fill the field even when they have none. */
export function checkIn(given: string): string | null {
  const command = given
    .trim()
    .replace(/^(?:```\w*\n|`+)([^`]*)`+$/, "$1")
    .trim();
  return /^(?:|none|null|n\/a)\.?$/i.test(command) ? null : command;
}

/** A line in bold serves as the deepest heading. */
const depthOf = (line: string): number =>
  /^#+(?=\s)/.exec(line)?.[0].length ??
  (/^\*\*(?!\d|step\s)[^*]+\*\*:?\s*$/i.test(line) ? 7 : Number.POSITIVE_INFINITY);

/** Best first, so that "Steps to reproduce" does not stand in for "Steps". */
const STEPS_HEADINGS = [/^[^\p{L}]*(?:implementation\s+)?steps\s*(?:[^\p{L}\s].*)?$/iu, /\bsteps\W*$/i];

/** The outermost numbered items of the section called Steps, or of the whole plan if that has none. */
export function stepsOf(content: string): string[] {
  const lines = proseOf(content);
  const under = (heading: RegExp): string[] => {
    const start = lines.findIndex((line) => Number.isFinite(depthOf(line)) && heading.test(line));
    const end = lines.findIndex((line, index) => index > start && depthOf(line) <= depthOf(lines[start] ?? ""));
    return start < 0 ? [] : numbered(lines.slice(start + 1, end < 0 ? undefined : end));
  };
  return STEPS_HEADINGS.map(under).find((steps) => steps.length > 0) ?? numbered(lines);
}

const ITEM = /^(#+\s+|\s*)(\*\*)?(?:step\s+\d+(?:[.):]|\s[–—-])|\d+[.):])(\*\*)?\s+(\S.*)/i;

function numbered(lines: string[]): string[] {
  const items = lines.flatMap((line) => {
    const [, lead = "", opens = "", closes, text] = ITEM.exec(line) ?? [];
    // A numbered heading is outside any list.
    const indent = lead.startsWith("#") ? lead.length - 10 : lead.length;
    return text ? [{ text: (closes ? "" : opens) + text.replace(/^\[[ x]\]\s*/i, ""), indent }] : [];
  });
  const outermost = Math.min(...items.map(({ indent }) => indent));
  return items
    .filter(({ indent }) => indent <= outermost + (outermost < 0 ? 0 : 1))
    .map(({ text }) => clip(text.replace(/(?<!\S)\*\*([^*]+)\*\*/g, "$1").trim(), 200));
}
