import type { Theme } from "@earendil-works/pi-coding-agent";
import { parseKey } from "@earendil-works/pi-tui";
import { renderChoices } from "./choices.ts";
import { flow } from "./row.ts";

/** Numbered choices side by side, which leaves the rows and the up and down keys to what is being approved. */
export function choiceRow(labels: string[], cursor: number, width: number, theme: Theme): string[] {
  const choices = renderChoices(
    labels.map((label) => ({ label })),
    cursor,
    width,
    theme,
  );
  return flow(
    choices.map(({ line }) => line),
    width,
    "  ",
  );
}

/** Where a key moves the cursor, if it does. A digit only selects, so one typed as the screen opens approves nothing. */
export function movedCursor(data: string, cursor: number, count: number): number | undefined {
  const key = parseKey(data) ?? "";
  if (key === "right" || key === "tab") return (cursor + 1) % count;
  if (key === "left" || key === "shift+tab") return (cursor + count - 1) % count;
  return Number(key) >= 1 && Number(key) <= count ? Number(key) - 1 : undefined;
}
