import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { oneLine, plain } from "../text.ts";

/** One dim rule with its text, or all of the text when expanded. */
export function renderRule(text: string, expanded: boolean, width: number, theme: Theme): string[] {
  const lines = expanded
    ? wrapTextWithAnsi(oneLine(text), width - 6)
    : [truncateToWidth(oneLine(text), width - 6, "…")];
  return lines.map((line, index) =>
    index > 0
      ? `    ${theme.fg("dim", line)}`
      : ` ${theme.fg("borderMuted", "──")} ${theme.fg("dim", line)} ${theme.fg("borderMuted", "─".repeat(width - 6 - visibleWidth(line)))}`,
  );
}

/** A first line in colour, and the rest beneath it. A line that starts with "!" is a warning. */
export function renderCard(text: string, colour: ThemeColor, width: number, theme: Theme): string[] {
  const [title = "", ...rest] = plain(text).split("\n");
  const wrap = (line: string): string[] => wrapTextWithAnsi(line, width - 4);
  return [
    ...wrap(title).map((line, index) => (index > 0 ? "   " : " ") + theme.bold(theme.fg(colour, line))),
    ...rest.flatMap((line) =>
      wrap(line).map((part) => `   ${theme.fg(line.startsWith("! ") ? "warning" : "muted", part)}`),
    ),
  ];
}
