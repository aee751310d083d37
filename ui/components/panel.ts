import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { flow } from "./row.ts";
import { safelyTyped } from "./typed.ts";

export type Hint = [key: string, action: string];

/** Lines are styled, already safe (ui/text.ts), and wrapped to the panel's width less its margins. */
export interface Panel {
  title: string;
  /** At the right of the title. It gives way to the position when a body with no cursor scrolls. */
  note?: string;
  /** The part that scrolls. */
  body: readonly string[];
  /** A line of the body to keep in view, such as a list's cursor. */
  bodyCursor?: number;
  /** Choices or an input, which stay below the body. */
  pinned?: readonly string[];
  /** The pinned line to keep in view if they cannot all fit. The last by default. */
  pinnedCursor?: number;
  hints: Hint[];
  /** Added to the hints when the body scrolls. */
  scrollKeys?: string;
}

export interface PanelView {
  lines: string[];
  /** The first line of the body that is shown, and how many are. */
  top: number;
  rows: number;
}

/** A body keeps this many rows before any goes to a closing rule. */
const ROOMY_BODY = 8;

/** The columns that a panel's content may fill. */
export function innerWidth(width: number): number {
  return width - 2;
}

function titleRule(title: string, note: string, width: number, theme: Theme): string {
  const rule = (length: number): string => theme.fg("border", "─".repeat(Math.max(0, length)));
  const fits = note !== "" && visibleWidth(note) + Math.min(visibleWidth(title), 8) + 7 <= width;
  const right = fits ? ` ${theme.fg("muted", note)} ${rule(1)}` : "";
  const left = theme.bold(theme.fg("accent", truncateToWidth(title, width - visibleWidth(right) - 4, "…")));
  return `${rule(1)} ${left} ${rule(width - 3 - visibleWidth(left) - visibleWidth(right))}${right}`;
}

/** The start of a window of `rows` lines, moved from `top` as little as shows `cursor`. */
function windowStart(length: number, rows: number, top: number, cursor?: number): number {
  const start = cursor === undefined ? top : Math.min(cursor, Math.max(top, cursor - rows + 1));
  return Math.max(0, Math.min(start, length - rows));
}

/**
 * A title rule, a scrolling body, and pinned actions, in at most `height` lines. As room runs out the body shrinks
 * to a third, then the divider and the hints' words go, then the pinned lines scroll. Every key stays.
 */
export function renderPanel(panel: Panel, width: number, height: number, theme: Theme, scrolled = 0): PanelView {
  const { body, pinned = [] } = panel;
  const inner = innerWidth(width);
  const leastBody = Math.min(body.length, Math.max(1, Math.floor(height / 3)));

  const arrange = (hints: Hint[]) => {
    const worded = hints.map(([key, action]) => `${theme.fg("muted", key)} ${theme.fg("dim", action)}`);
    const keys = hints.map(([key]) => theme.fg("muted", key));
    let foot = flow(worded, inner, theme.fg("dim", " · "));
    const tooTall = 1 + leastBody + Math.min(pinned.length, 3) + foot.length > height;
    if (tooTall || foot.some((line) => visibleWidth(line) > inner)) foot = flow(keys, inner, " ");
    const free = height - 1 - foot.length;
    const divider = body.length > 0 && free > leastBody + pinned.length ? 1 : 0;
    const closing = free - pinned.length - divider > Math.min(body.length, ROOMY_BODY) ? 1 : 0;
    const pinnedRows = Math.min(pinned.length, Math.max(1, free - leastBody));
    const rows = Math.max(0, Math.min(body.length, free - divider - closing - pinnedRows));
    return { foot, divider, closing, pinnedRows, rows };
  };
  let layout = arrange(panel.hints);
  const scrolls = layout.rows < body.length;
  if (scrolls && panel.scrollKeys) layout = arrange([...panel.hints, [panel.scrollKeys, "scroll"]]);
  const { foot, divider, closing, pinnedRows, rows } = layout;

  const top = windowStart(body.length, rows, scrolled, panel.bodyCursor);
  const pinnedCursor = panel.pinnedCursor ?? pinned.length - 1;
  const pinnedTop = windowStart(pinned.length, pinnedRows, pinnedCursor - Math.floor(pinnedRows / 2));
  const position = width < 40 ? `${top + rows}/${body.length}` : `${top + 1}-${top + rows} of ${body.length}`;
  const inset = (line: string): string => ` ${visibleWidth(line) > inner ? truncateToWidth(line, inner, "…") : line}`;
  // The right margin shows that there are more pinned lines.
  const pinnedLines = pinned.slice(pinnedTop, pinnedTop + pinnedRows).map((line, row) => {
    const below = row === pinnedRows - 1 && pinnedTop + pinnedRows < pinned.length;
    if (!below && !(row === 0 && pinnedTop > 0)) return inset(line);
    return truncateToWidth(inset(line), width - 1, "", true) + theme.fg("dim", below ? "↓" : "↑");
  });
  const lines = [
    titleRule(panel.title, scrolls && panel.bodyCursor === undefined ? position : (panel.note ?? ""), width, theme),
    ...body.slice(top, top + rows).map(inset),
    ...(divider ? [theme.fg("borderMuted", "─".repeat(width))] : []),
    ...pinnedLines,
    ...foot.map(inset),
    ...(closing ? [theme.fg("border", "─".repeat(width))] : []),
  ];
  return { lines: lines.slice(-height).map(safelyTyped), top, rows };
}
