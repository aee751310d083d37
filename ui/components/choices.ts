import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";

interface Choice {
  label: string;
  description?: string;
  /** Set in a list where several may be chosen. */
  ticked?: boolean;
}

/** One numbered line a choice, with the descriptions in a column while there is room. `cut` holds what did not fit. */
export function renderChoices(
  choices: Choice[],
  cursor: number,
  width: number,
  theme: Theme,
): { line: string; cut: string[] }[] {
  const column = Math.max(0, ...choices.map(({ label, description }) => (description ? visibleWidth(label) : 0)));
  return choices.map(({ label, description = "", ticked }, index) => {
    const current = index === cursor;
    const box = ticked === undefined ? "" : ticked ? theme.fg("success", "[x] ") : theme.fg("dim", "[ ] ");
    const lead = `${current ? theme.fg("accent", "→") : " "} ${theme.fg("dim", index < 9 ? `${index + 1}` : " ")} ${box}`;
    const room = width - visibleWidth(lead);
    const name = truncateToWidth(label, room, "…");
    const start = Math.max(visibleWidth(name), Math.min(column, Math.floor(room / 2))) + 2;
    const about = room - start >= 12 ? truncateToWidth(description, room - start, "…") : "";
    const gap = about && " ".repeat(start - visibleWidth(name));
    return {
      line: lead + (current ? theme.bold(theme.fg("accent", name)) : name) + gap + theme.fg("muted", about),
      cut: [...(name === label ? [] : [label]), ...(about === description ? [] : [description])],
    };
  });
}
