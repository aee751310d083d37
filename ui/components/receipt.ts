import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { formatCost, formatDuration, formatTokens, plural } from "../../machines/rules/format.ts";
import type { Receipt } from "../../persistence/receipt.ts";
import { oneLine } from "../text.ts";
import { flow, keepEnd, row } from "./row.ts";

const OUTCOMES: Record<Receipt["outcome"], [ThemeColor, string]> = {
  done: ["success", "✓ Done"],
  unchecked: ["muted", "○ Not checked"],
  continuing: ["muted", "▸ Continuing"],
  stopped: ["warning", "■ Stopped"],
  failed: ["error", "✗ Failed"],
};
const FILES_COLLAPSED = 3;

function lineCounts({ added, deleted }: { added: number; deleted: number }, theme: Theme): string {
  const plus = added ? theme.fg("toolDiffAdded", ` +${added}`) : "";
  return plus + (deleted ? theme.fg("toolDiffRemoved", ` -${deleted}`) : "");
}

export function renderReceipt(receipt: Receipt, expanded: boolean, width: number, theme: Theme): string[] {
  const { changes, checks, advice, tokensPerSecond } = receipt;
  const dim = (text: string): string => theme.fg("dim", text);
  const dot = dim(" · ");
  const inner = width - 4;

  const total = changes && changes.files > 1 ? lineCounts(changes, theme) : "";
  const changed = changes?.files ? dim(`${plural(changes.files, "file")} changed`) + total : "";
  const unchanged = changes === null ? "file changes unknown" : changes?.files === 0 && "no files changed";
  const summary = row(width - 2, dot, [
    [theme.fg(...OUTCOMES[receipt.outcome])],
    [dim(formatDuration(receipt.durationMs)), 6],
    [receipt.tokens > 0 && dim(`${formatTokens(receipt.tokens)} tokens`), 4],
    [tokensPerSecond !== undefined && dim(`${Math.round(tokensPerSecond)} tok/s`), 1],
    [receipt.cost > 0 && dim(formatCost(receipt.cost)), 5],
    [changed || (unchanged && dim(unchanged)), 2],
  ]);

  const files = (changes?.listed ?? []).slice(0, expanded ? undefined : FILES_COLLAPSED).map((file) => {
    const counts = lineCounts(file, theme);
    return theme.fg("muted", keepEnd(oneLine(file.path), inner - visibleWidth(counts))) + counts;
  });
  const unlisted = (changes?.files ?? 0) - files.length;
  if (unlisted > 0) files.push(dim(`${unlisted} more`));
  const results = checks.map(
    ({ command, passed }) =>
      `${passed ? theme.fg("success", "✓") : theme.fg("error", "✗")} ${theme.fg("muted", oneLine(command))}`,
  );
  const details = [
    ...(expanded ? [...files, ...results] : flow([...files, ...results], inner, dot)),
    ...(advice ? wrapTextWithAnsi(theme.fg("muted", oneLine(advice)), inner) : []),
  ];
  return [` ${summary}`, ...details.map((line) => `   ${truncateToWidth(line, inner, "…")}`)];
}
