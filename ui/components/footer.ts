import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import type { Totals } from "../../effects/api.ts";
import { formatCost, formatTokens } from "../../machines/rules/format.ts";
import { oneLine } from "../text.ts";
import { type Place, renderPlace } from "./place.ts";
import { type Part, row } from "./row.ts";

export interface Badge {
  /** A glyph and a word. */
  state: string;
  detail?: string;
  colour: ThemeColor;
}

export interface Footer extends Place {
  totals: Totals;
  /** The percentage of the last prompt that came from the cache. */
  cacheHit: number | undefined;
  billing: string | undefined;
  /** Null from a compaction until the next response. */
  contextTokens: number | null;
  contextWindow: number;
  autoCompacts: boolean;
  experimental: boolean;
  provider: string | undefined;
  model: string;
  thinking: string | undefined;
  /** Where a virtual model sent the last request. */
  routedTo: string | undefined;
  fast: boolean;
  workflow: Badge | undefined;
  /** Other extensions' texts, styled by them. */
  statuses: string[];
}

function formatPercent(percent: number): string {
  if (percent > 0 && percent < 0.01) return "<0.01%";
  return `${Number(percent.toFixed(percent < 1 ? 2 : 1))}%`;
}

function placeLine(footer: Footer, width: number, theme: Theme): string {
  const { workflow } = footer;
  if (!workflow) return renderPlace(footer, width, theme);
  const detail = workflow.detail && width >= 50 ? theme.fg("dim", ` ${workflow.detail}`) : "";
  const badge = theme.fg(workflow.colour, workflow.state) + detail;
  const room = width - visibleWidth(badge) - 2;
  return row(width, "", [[room >= 6 && renderPlace(footer, room, theme)]], [[badge]]);
}

function usageLine(footer: Footer, width: number, theme: Theme): string {
  const { totals, contextTokens, contextWindow, cacheHit } = footer;
  const dim = (text: string | false | undefined): string | undefined => (text ? theme.fg("dim", text) : undefined);
  const count = (mark: string, tokens: number): string | undefined => dim(tokens > 0 && mark + formatTokens(tokens));
  const percent = contextWindow > 0 ? ((contextTokens ?? 0) / contextWindow) * 100 : 0;
  const pressure = percent > 90 ? "error" : percent > 70 ? "warning" : "muted";
  const used = contextTokens === null ? "?" : formatTokens(contextTokens);
  const cached = totals.cacheRead + totals.cacheWrite > 0 && cacheHit !== undefined;
  const priced = totals.cost > 0 || Boolean(footer.billing);
  const left: Part[] = [
    [count("↑", totals.input), 5],
    [count("↓", totals.output), 5],
    [count("R", totals.cacheRead), 2],
    [count("W", totals.cacheWrite), 2],
    [dim(cached && `CH${Math.round(cacheHit)}%`), 3],
    [dim(totals.input + totals.output > 0 && "·"), 5],
    [priced && theme.fg("muted", formatCost(totals.cost)), 10],
    [dim(footer.billing), 7],
    [dim(priced && "·"), 8],
    [theme.fg(pressure, `${used}/${formatTokens(contextWindow)}`), contextTokens === null ? undefined : 8],
    [contextTokens !== null && theme.fg(pressure, formatPercent(percent))],
    [dim(footer.autoCompacts && "(auto)"), 4],
    [footer.experimental && theme.bold(theme.fg("warning", "xp")), 6],
  ];
  const model = truncateToWidth(oneLine(footer.model), Math.max(width - (footer.fast ? 23 : 16), 12), "…");
  const right: Part[] = [
    [dim(footer.provider && `(${oneLine(footer.provider)})`), 1],
    [theme.fg("muted", model), footer.fast ? 11 : undefined],
    [dim(footer.thinking && `• ${footer.thinking === "off" ? "thinking off" : footer.thinking}`), 9],
    [dim(footer.routedTo && `→ ${oneLine(footer.routedTo)}`), 6],
    [footer.fast && theme.fg("accent", "fast")],
  ];
  return row(width, " ", left, right);
}

export function renderFooter(footer: Footer, width: number, theme: Theme): string[] {
  const lines = [placeLine(footer, width, theme), usageLine(footer, width, theme)];
  // Their colours and links are theirs to choose, as in Pi's footer.
  const statuses = footer.statuses.join(" ").replace(/\s+/g, " ").trim();
  return statuses ? [...lines, truncateToWidth(statuses, width, theme.fg("dim", "…"))] : lines;
}
