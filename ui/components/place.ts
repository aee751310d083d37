import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { oneLine } from "../text.ts";
import { keepEnd } from "./row.ts";

export interface Place {
  folder: string;
  branch: string | null;
  sessionName?: string;
}

/** `~/project (fix/cart) • cart work`. The folder gives way first, down to a third of the width. */
export function renderPlace({ folder, branch, sessionName }: Place, width: number, theme: Theme): string {
  const rest = (branch ? ` (${oneLine(branch)})` : "") + (sessionName ? ` • ${oneLine(sessionName)}` : "");
  const path = keepEnd(oneLine(folder), Math.max(width - visibleWidth(rest), Math.ceil(width / 3), 12));
  return truncateToWidth(theme.fg("muted", path) + theme.fg("dim", rest), width, theme.fg("dim", "…"));
}
