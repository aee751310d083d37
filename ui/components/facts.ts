import type { Theme } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { plain } from "../text.ts";

export type Fact = [label: string, text: string];

/** Labels in a column beside their texts, or above them where that leaves too little room. */
export function renderFacts(facts: Fact[], width: number, theme: Theme): string[] {
  const column = Math.max(0, ...facts.map(([label]) => label.length)) + 2;
  const beside = width - column >= 20;
  const marked = (line: string): string =>
    line
      .replaceAll("✓", theme.fg("success", "✓"))
      .replaceAll("✗", theme.fg("error", "✗"))
      .replaceAll("▶", theme.fg("accent", "▶"));
  return facts.flatMap(([label, text]) => {
    const lines = wrapTextWithAnsi(plain(text), beside ? width - column : width).map(marked);
    if (!beside) return [theme.fg("muted", label), ...lines];
    return lines.map((line, index) => theme.fg("muted", (index > 0 ? "" : label).padEnd(column)) + line);
  });
}
