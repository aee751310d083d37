import { sliceByColumn, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";

/** Styled text and how much it matters. As width shrinks the lowest rank goes first; a part without one stays. */
export type Part = [text: string | false | undefined, rank?: number];

/** One line with `left` at its start and `right` at its end. What still does not fit is cut from the right. */
export function row(width: number, gap: string, left: Part[], right: Part[] = []): string {
  const ranks = [...left, ...right].flatMap(([, rank]) => rank ?? []).sort((a, b) => a - b);
  let [start, end] = ["", ""];
  for (const least of [...ranks, Number.POSITIVE_INFINITY]) {
    const join = (parts: Part[]): string =>
      parts.flatMap(([text, rank = least]) => (text && rank >= least ? text : [])).join(gap);
    [start, end] = [join(left), join(right)];
    const free = width - visibleWidth(start) - visibleWidth(end);
    if (free >= (end ? 2 : 0)) return end ? start + " ".repeat(free) + end : start;
  }
  return truncateToWidth(end ? `${start}  ${end}` : start, width, "…");
}

/** Cuts plain text at its start, because a path's end says more. */
export function keepEnd(text: string, width: number): string {
  const extra = visibleWidth(text) - width;
  return extra <= 0 ? text : `…${sliceByColumn(text, extra + 1, Math.max(0, width - 1), true)}`;
}

/** Lays items out like words, breaking only between them. */
export function flow(items: string[], width: number, gap: string): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const joined = `${lines.at(-1)}${gap}${item}`;
    if (lines.length > 0 && visibleWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(item);
  }
  return lines;
}
