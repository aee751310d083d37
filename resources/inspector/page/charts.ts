import { byId, el } from "./dom.ts";
import { type Frame, leafOf } from "./frames.ts";

// The rail of all the charts, and the chosen one at large.

const stage = byId("stage");
const caption = byId("caption");
const cards = new Map<string, { card: HTMLElement; label: HTMLElement; small: Element; large: Element }>();
/** Any smaller and the labels cannot be read, so the stage scrolls instead. */
const SMALLEST_SCALE = 0.56;
const UNSAVED = "This chart is not saved, so it is known only while the inspector watches.";

async function pictureOf(name: string): Promise<Element> {
  const source = await (await fetch(`charts/${name}.svg`)).text();
  const picture = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  // The caption shows these at once, where the browser's tooltip would wait.
  for (const title of picture.querySelectorAll("title")) {
    title.parentElement?.setAttribute("data-hint", title.textContent);
    title.remove();
  }
  return document.adoptNode(picture);
}

export async function loadCharts(names: string[], choose: (name: string) => void): Promise<void> {
  const pictures = await Promise.all(names.map(async (name) => [name, await pictureOf(name)] as const));
  for (const [name, large] of pictures) {
    const small = large.cloneNode(true) as Element;
    const smallest = (side: string): string => `min-${side}: ${Number(large.getAttribute(side)) * SMALLEST_SCALE}px`;
    large.setAttribute("style", `${smallest("width")}; ${smallest("height")}`);
    const label = el("span", "label");
    const card = el("button", "card", small, el("strong", "", name), label);
    card.dataset.chart = name;
    card.addEventListener("click", () => choose(name));
    cards.set(name, { card, label, small, large });
    byId("charts").append(card);
  }
}

function light(picture: Element, now: string, before: string): void {
  for (const node of picture.querySelectorAll<SVGElement>("[data-state]")) {
    node.classList.toggle("active", `${now}.`.startsWith(`${node.dataset.state}.`));
    node.classList.toggle("left", before !== now && before === node.dataset.state);
  }
}

/** Describes the state or arrow under the pointer, or else the active state. */
function explain(): void {
  const hovered = stage.querySelector<SVGElement>("[data-hint]:hover");
  const {
    state,
    from,
    to,
    hint = UNSAVED,
  } = (hovered ?? stage.querySelector<SVGElement>(".leaf.active"))?.dataset ?? {};
  const name = from && to ? `${leafOf(from)} → ${leafOf(to)}` : leafOf(state ?? "");
  caption.replaceChildren(el("strong", "", name), hint.replaceAll("\n", "  ·  "));
  for (const arrow of stage.querySelectorAll<SVGElement>(".arrow")) {
    arrow.classList.toggle("active", arrow === hovered || arrow.dataset.from === state);
  }
}

function revealActive(): void {
  const state = stage.querySelector(".leaf.active")?.getBoundingClientRect();
  const view = stage.getBoundingClientRect();
  if (!state) return;
  // Not `scrollIntoView`, which would also move a narrow window's page.
  stage.scrollBy(
    state.x - view.x + (state.width - view.width) / 2,
    state.y - view.y + (state.height - view.height) / 2,
  );
}

export function showCharts(frame: Frame, previous: Frame | undefined, chosen: string): void {
  const shown = stage.querySelector(".leaf.active");
  for (const [name, { card, label, small, large }] of cards) {
    const [now, before] = [frame.charts[name]?.state, previous?.charts[name]?.state];
    label.textContent = now ? leafOf(now) : "not saved";
    card.ariaPressed = String(name === chosen);
    card.classList.toggle("moved", before !== undefined && now !== before);
    for (const picture of name === chosen ? [small, large] : [small]) {
      light(picture, `${name}.${now}`, `${name}.${before}`);
    }
    if (name === chosen && !large.isConnected) stage.replaceChildren(large);
  }
  explain();
  if (shown !== stage.querySelector(".leaf.active")) revealActive();
}

stage.addEventListener("pointerover", explain);
stage.addEventListener("pointerleave", explain);
byId("zoom").addEventListener("click", () => {
  byId("zoom").ariaPressed = String(stage.classList.toggle("zoomed"));
  revealActive();
});
