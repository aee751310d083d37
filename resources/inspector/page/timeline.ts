import { byId, el } from "./dom.ts";
import { type Frame, isStop, leafOf } from "./frames.ts";
import { clock } from "./time.ts";

// The list of steps, of which only the visible rows exist, and the band under the scrubber.

const ROW_HEIGHT = 50;
const BAND_SLICES = 400;
const list = byId("timeline");
const rows = byId("rows");

function rowOf({ step: { event, effects, set, headline } }: Frame, index: number): HTMLElement {
  const moves = Object.entries(set).flatMap(([path, state]) => {
    const chart = path.match(/^(\w+)\.state$/)?.[1];
    return chart ? [`${chart} → ${leafOf(String(state))}`] : [];
  });
  const news = headline ? el("span", `note ${headline.tone}`, headline.text) : el("span", "moves", moves.join(", "));
  const results =
    effects.length > 0
      ? effects.map(({ type }) => el("span", "effect", type))
      : [el("span", "paths", Object.keys(set).join(", "))];
  const row = el(
    "button",
    "row",
    el("time", "", event.at ? clock.format(event.at) : String(index + 1)),
    el("span", "what", el("strong", "", event.type), news),
    el("span", "result", ...results),
  );
  row.style.top = `${index * ROW_HEIGHT}px`;
  row.dataset.index = String(index);
  return row;
}

/** Rows stay while they are in view, so that a live update cannot take one from under a click. */
const drawn = new Map<Frame, HTMLElement>();

export function showRows(frames: Frame[], current: number): void {
  rows.style.height = `${frames.length * ROW_HEIGHT}px`;
  const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 2);
  const visible = frames.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 5);
  for (const [frame, row] of drawn) if (!visible.includes(frame) && drawn.delete(frame)) row.remove();
  for (const [offset, frame] of visible.entries()) {
    const row = drawn.get(frame) ?? rowOf(frame, first + offset);
    if (!row.isConnected) rows.insertBefore(row, rows.children[offset] ?? null);
    row.ariaCurrent = first + offset === current ? "step" : null;
    drawn.set(frame, row);
  }
}

export function revealRow(frames: Frame[], index: number): void {
  rows.style.height = `${frames.length * ROW_HEIGHT}px`;
  const top = index * ROW_HEIGHT;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
}

/** A gradient of how the work stood over the session. A stop shows however short it was. */
export function bandOf(frames: Frame[]): string {
  const size = Math.ceil(frames.length / BAND_SLICES);
  const share = (index: number): string => `${((index - 0.5) / Math.max(1, frames.length - 1)) * 100}%`;
  const colours: string[] = [];
  for (let start = 0; start < frames.length; start += size) {
    const slice = frames.slice(start, start + size);
    colours.push(`var(--${(slice.find(isStop) ?? slice[0])?.headline.tone}) ${share(start)} ${share(start + size)}`);
  }
  return `linear-gradient(to right, ${colours.join()})`;
}
