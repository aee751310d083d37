// biome-ignore lint/suspicious/noControlCharactersInRegex: the editor's cursor is made of these
const ESCAPE_OR_CHARACTER = /\x1b\[[\d;]*m|\x1b_[^\x07]*\x07|\S/gu;

/** Styles `word` where drawn lines start with it, though it be wrapped or hold the cursor. */
export function highlightStart(lines: string[], word: string, style: (text: string) => string): string[] {
  let rest = word;
  let matches = true;
  const styled = lines.map((line) =>
    line.replace(ESCAPE_OR_CHARACTER, (part) => {
      if (rest === "" || part.startsWith("\x1b")) return part;
      matches &&= rest.startsWith(part);
      rest = rest.slice(part.length);
      return style(part);
    }),
  );
  return matches ? styled : lines;
}
