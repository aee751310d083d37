import type { About } from "../../../ui/inspector/protocol.ts";
import { loadCharts, showCharts } from "./charts.ts";
import { showChoices, showDetails } from "./details.ts";
import { byId } from "./dom.ts";
import { applyUpdate, type Frame, isStop } from "./frames.ts";
import { dated } from "./time.ts";
import { bandOf, revealRow, showRows } from "./timeline.ts";

const MODES = { live: "Live", saved: "Saved session", play: "Playground" };
const scrubber = byId<HTMLInputElement>("scrubber");

const frames: Frame[] = [];
/** The step that the user went back to, or null to follow the latest. */
let pinned: number | null = null;
let chosen = "goal";
let mode: About["mode"] = "live";
let scheduled = false;

const position = (): number => pinned ?? frames.length - 1;

function headlineAt({ headline }: Frame, isLast: boolean): string {
  const cutShort = mode === "saved" && isLast && (headline.tone === "running" || headline.tone === "waiting");
  return cutShort ? `${headline.text}. The file ends here: Pi exited, or is still at work.` : headline.text;
}

function draw(): void {
  scheduled = false;
  const index = position();
  const frame = frames[index];
  if (!frame) return;
  const isLast = index === frames.length - 1;
  const { at } = frame.step.event;
  const text = headlineAt(frame, isLast);
  Object.assign(byId("headline"), { textContent: text, title: text, className: frame.headline.tone });
  byId("subject").textContent = String(frame.charts.goal?.objective ?? "");
  byId("position").textContent = `${at ? `${dated.format(at)} · ` : ""}step ${index + 1} of ${frames.length}`;
  byId<HTMLButtonElement>("latest").disabled = isLast;
  byId<HTMLButtonElement>("previous").disabled = stopBefore() < 0;
  byId<HTMLButtonElement>("next").disabled = stopAfter() < 0;
  Object.assign(scrubber, { max: frames.length - 1, value: index });
  showCharts(frame, frames[index - 1], chosen);
  showDetails(frame, chosen);
  showChoices(frame, chosen, send);
  showRows(frames, index);
}

/** Draws once a screen refresh, however fast events or the pointer come. */
function redraw(): void {
  if (!scheduled) requestAnimationFrame(draw);
  scheduled = true;
}

function goTo(index: number): void {
  pinned = index < frames.length - 1 ? Math.max(0, index) : null;
  revealRow(frames, position());
  redraw();
}

const stopBefore = (): number => frames.findLastIndex((frame, index) => index < position() && isStop(frame));
const stopAfter = (): number => frames.findIndex((frame, index) => index > position() && isStop(frame));

function send(choice: string): void {
  void fetch(`choose?${new URLSearchParams({ step: String(position()), choice })}`, { method: "POST" });
}

const source = new EventSource("steps");

source.addEventListener("about", async ({ data }) => {
  const about: About = JSON.parse(data);
  mode = about.mode;
  Object.assign(byId("mode"), { textContent: MODES[mode], className: mode });
  byId("title").textContent = about.title;
  await loadCharts(about.charts, (name) => {
    chosen = name;
    redraw();
  });
  redraw();
});

source.addEventListener("update", ({ data }) => {
  const update = JSON.parse(data);
  applyUpdate(frames, update);
  scrubber.style.setProperty("--band", bandOf(frames));
  // A new branch has other steps.
  if (pinned === null || pinned >= update.from) goTo(frames.length);
  else redraw();
});

// The address dies with its server, so there is nothing to reconnect to. What has arrived can still be replayed.
source.addEventListener("error", () => {
  source.close();
  Object.assign(byId("mode"), { textContent: mode === "live" ? "Session ended" : "Server stopped", className: "" });
});

scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber));
byId("latest").addEventListener("click", () => goTo(frames.length));
byId("previous").addEventListener("click", () => goTo(stopBefore()));
byId("next").addEventListener("click", () => goTo(stopAfter()));
byId("timeline").addEventListener("scroll", () => showRows(frames, position()));
byId("rows").addEventListener("click", ({ target }) => {
  const index = (target as Element).closest<HTMLElement>(".row")?.dataset.index;
  if (index) goTo(Number(index));
});
new ResizeObserver(() => goTo(position())).observe(byId("timeline"));
document.addEventListener("keydown", ({ key, target }) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (by && target !== scrubber) goTo(position() + by);
});
