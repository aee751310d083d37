import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../text.ts";
import { type Part, row } from "./row.ts";

/** What a workflow is doing, above the editor. */
export interface WorkLine {
  colour: ThemeColor;
  /** A glyph and a word. It always stays. */
  state: string;
  subject?: string;
  /** Its mark stays at any width. */
  check?: { command: string; passed?: boolean; weakened?: boolean };
  /** At the right. The lowest rank is dropped first. */
  facts?: [text: string, rank: number][];
  /** A second line. */
  below?: string;
}

/** The columns that the subject keeps before facts start to give way. */
const LEAST_SUBJECT = 18;
const LONGEST_CHECK = 24;

function checkPart({ command, passed, weakened }: NonNullable<WorkLine["check"]>, width: number, theme: Theme): Part {
  const unproven = weakened ? theme.fg("warning", "!") : theme.fg("dim", "○");
  const mark = passed === undefined ? unproven : passed ? theme.fg("success", "✓") : theme.fg("error", "✗");
  const name = truncateToWidth(oneLine(command), Math.min(LONGEST_CHECK, Math.floor(width / 4)), "…");
  return [`${mark} ${theme.fg("muted", name)}`];
}

export function renderWorkLine(
  { colour, state, subject = "", check, facts = [], below }: WorkLine,
  width: number,
  theme: Theme,
): string[] {
  const inner = width - 2;
  const lead = theme.bold(theme.fg(colour, state));
  const text = oneLine(subject.slice(0, 1000));
  const afterLead = inner - visibleWidth(lead) - 2;
  const reserved =
    width < 40 ? 0 : Math.min(visibleWidth(text) + 2, Math.max(LEAST_SUBJECT, Math.floor(afterLead / 3)));
  const parts = facts.map(([fact, rank]): Part => [theme.fg("dim", fact), rank]);
  const right = row(
    Math.max(1, afterLead - reserved),
    theme.fg("dim", " · "),
    check ? [checkPart(check, width, theme), ...parts] : parts,
  );
  const room = afterLead - (right ? visibleWidth(right) + 2 : 0);
  const left = room >= 4 && text ? `${lead}  ${truncateToWidth(text, room, "…")}` : lead;
  const second = below && `   ${theme.fg("dim", truncateToWidth(oneLine(below), width - 4, "…"))}`;
  return [` ${row(inner, "", [[left]], [[right]])}`, ...(second ? [second] : [])];
}
