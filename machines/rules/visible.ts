/** Text for approval. Controls are spelled out, not dropped: the user must see all of it, and the terminal obey none. */
export function visible(text: string): string {
  return text
    .toWellFormed()
    .replaceAll("\r\n", "\n")
    .replaceAll("\t", "  ")
    .replace(/(?![\n\u200c\u200d])[\p{Cc}\p{Cf}]/gu, (control) => `\\u{${control.codePointAt(0)?.toString(16)}}`);
}
