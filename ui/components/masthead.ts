import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { oneLine } from "../text.ts";
import type { Hint } from "./panel.ts";
import { type Place, renderPlace } from "./place.ts";
import { flow } from "./row.ts";

export interface Masthead extends Place {
  version: string;
  piVersion: string;
  model: string;
  hints: Hint[];
  /** Shown below the hints. */
  help?: string;
  goal?: { objective: string; reason: string | null; actions: Hint[] };
}

/** An S, drawn as a transition from an initial state to a final one. */
const MARK = ["╭──●", "╰──╮", "◉◂─╯"];
const MARK_COLUMNS = 6;

export function renderMasthead(masthead: Masthead, width: number, theme: Theme): string[] {
  const marked = width >= 50;
  const inner = width - 2 - (marked ? MARK_COLUMNS : 0);
  const dot = theme.fg("dim", " · ");
  const hints = (all: Hint[], room: number): string[] =>
    flow(
      all.map(([key, action]) => {
        const worded = `${theme.fg("muted", key)} ${theme.fg("dim", action)}`;
        return visibleWidth(worded) <= room ? worded : theme.fg("muted", key);
      }),
      room,
      dot,
    );

  const name = `${theme.bold(theme.fg("accent", "statecraft"))} ${theme.fg("muted", masthead.version)}`;
  const commands = width >= 60 ? [theme.fg("muted", "/plan /goal /btw")] : [];
  const model = theme.fg("text", oneLine(masthead.model));
  const lines = [
    ...flow([name, theme.fg("dim", `pi ${masthead.piVersion}`), ...commands], inner, dot),
    ...flow([model, renderPlace(masthead, inner, theme)], inner, dot),
    ...hints(masthead.hints, inner),
    ...(masthead.help ? wrapTextWithAnsi(theme.fg("dim", masthead.help), inner) : []),
  ].map((line, index) => (marked ? theme.fg("accent", (MARK[index] ?? "").padEnd(MARK_COLUMNS)) + line : line));

  if (masthead.goal) {
    const { objective, reason, actions } = masthead.goal;
    const title = `${theme.fg("warning", "‖ Unfinished goal")}  ${theme.fg("text", oneLine(objective))}`;
    const details = [...(reason ? [theme.fg("dim", oneLine(reason))] : []), ...hints(actions, width - 4)];
    lines.push("", title, ...details.map((line) => `  ${line}`));
  }
  return lines.map((line) => ` ${truncateToWidth(line, width - 2, theme.fg("dim", "…"))}`);
}
