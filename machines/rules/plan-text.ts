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

const depthOf = (line: string): number => /^#+(?=\s)/.exec(line)?.[0].length ?? Number.POSITIVE_INFINITY;

/** The outermost numbered items of the section called Steps, or of the whole plan if that has none. */
export function stepsOf(content: string): string[] {
  const lines = proseOf(content);
  const start = lines.findIndex((line) => /^#+\s.*\bsteps\W*$/i.test(line));
  const end = lines.findIndex((line, index) => index > start && depthOf(line) <= depthOf(lines[start] ?? ""));
  const inSection = start < 0 ? [] : numbered(lines.slice(start + 1, end < 0 ? undefined : end));
  return inSection.length > 0 ? inSection : numbered(lines);
}

function numbered(lines: string[]): string[] {
  const items = lines.flatMap((line) => {
    const [, lead = "", text] = /^(#+\s+|\s*)(?:\*\*)?(?:step\s+)?\d+[.):](?:\*\*)?\s+(\S.*)/i.exec(line) ?? [];
    // A numbered heading is outside any list.
    return text ? [{ text, indent: lead.startsWith("#") ? lead.length - 10 : lead.length }] : [];
  });
  const outermost = Math.min(...items.map(({ indent }) => indent));
  return items
    .filter(({ indent }) => indent <= outermost + (outermost < 0 ? 0 : 1))
    .map(({ text }) => clip(text.replace(/^\[[ x]\]\s*|\*\*/gi, "").trim(), 200));
}
