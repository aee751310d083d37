import { byId, el } from "./dom.ts";
import type { Frame } from "./frames.ts";
import { dated } from "./time.ts";

/** The fields that hold a moment. */
const MOMENTS = ["at", "since", "until"];

function isFilled(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function textOf(key: string, value: unknown): string {
  // The playground's clock stands at zero, which is no date.
  if (typeof value === "number" && value > 1e12 && value < 1e13 && MOMENTS.includes(key)) return dated.format(value);
  if (typeof value === "number") return String(Number(value.toFixed(4)));
  return typeof value === "string" && value ? value : JSON.stringify(value);
}

/** Nested lists of names and values. Those at the `changed` paths are marked, and come first. */
function tree(data: object, path = "", changed: string[] = []): HTMLElement {
  const rank = ([key, value]: [string, unknown]): number => {
    if (changed.some((each) => `${each}.`.startsWith(`${path}.${key}.`))) return 0;
    return value === null || value === "" || value === undefined ? 2 : 1;
  };
  const entries = Object.entries(data);
  // Deeper down, the order has meaning.
  if (!path.includes(".")) entries.sort((one, other) => rank(one) - rank(other));
  const lines = entries.map(([key, value]) => {
    const mark = changed.includes(`${path}.${key}`) ? "changed" : "";
    const content = isFilled(value)
      ? tree(value, `${path}.${key}`, changed)
      : el("span", value ? typeof value : "blank", textOf(key, value));
    return el("div", mark, el("dt", "", key), el("dd", "", content));
  });
  return el("dl", "", ...lines);
}

/** The chosen chart's context, and whatever the step's event and effects carried. */
export function showDetails({ step, charts }: Frame, chosen: string): void {
  const { state: _state, ...context } = charts[chosen] ?? { state: "" };
  byId("context-of").textContent = chosen;
  byId("context").replaceChildren(tree(context, chosen, Object.keys(step.set)));

  const { type, at: _at, ...payload } = step.event;
  const carried = [{ type, params: payload }, ...step.effects].flatMap(({ type, params }, index) =>
    isFilled(params) ? [el("h3", "", index === 0 ? "Event " : "Effect ", el("span", "", type)), tree(params, ".")] : [],
  );
  byId("payload").replaceChildren(...carried);
}

/** A button for each event that a developer can send from this step, the chosen chart's first. */
export function showChoices({ step: { choices } }: Frame, chosen: string, send: (choice: string) => void): void {
  byId("play").hidden = !choices;
  const groups = Object.entries({ [chosen]: [], ...choices }).flatMap(([chart, names]) => {
    const buttons = names.map((name) => Object.assign(el("button", "", name), { onclick: () => send(name) }));
    return buttons.length > 0 ? [el("h3", "", chart), el("div", "", ...buttons)] : [];
  });
  byId("choices").replaceChildren(...groups);
}
