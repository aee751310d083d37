import { createHash } from "node:crypto";
import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { App as DesktopApp, Element } from "@crowecawcaw/xa11y";
import { type Item, label, quoted } from "../../machines/rules/computer.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { loadOptional } from "../optional.ts";

const MAX_ITEMS = 300;
const MAX_VISITED = 3000;
const PATIENCE_MS = 20_000;
/** Time for an app to take the keyboard, or to show what an action did. */
const REACTION_MS = 2000;
const LOOK_EVERY_MS = 100;

export interface Seen extends Item {
  element: Element;
  window: Element;
}

export interface Observation {
  name: string;
  pid: number;
  items: Seen[];
  /** Whether the app has more than `items`. */
  partial: boolean;
  digest: string;
}

function library(): Promise<typeof import("@crowecawcaw/xa11y")> {
  return loadOptional("@crowecawcaw/xa11y", () => import("@crowecawcaw/xa11y"));
}

/** A frozen app never answers, and the library's calls cannot be cancelled. */
export async function patiently<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  const { promise: stopped, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    () => reject(new Error("The app does not answer. Look at it before going on.")),
    PATIENCE_MS,
  );
  const listener = signal && addAbortListener(signal, () => reject(new Error("Stopped.")));
  try {
    return await Promise.race([work, stopped]);
  } finally {
    clearTimeout(timer);
    listener?.[Symbol.dispose]();
  }
}

export async function runningApps(): Promise<DesktopApp[]> {
  const { App } = await library();
  try {
    return (await App.list()).filter(({ pid }) => pid !== null);
  } catch (error) {
    const fix =
      process.platform === "darwin"
        ? "Allow your terminal under System Settings > Privacy & Security > Accessibility."
        : "Run Pi in a desktop session; on Linux that needs at-spi2-core.";
    throw new Error(`The accessibility tree cannot be read. ${fix}\nCause: ${messageOf(error)}`);
  }
}

/** By process id or whole name, in any case. */
export async function findApp(wanted: string): Promise<DesktopApp> {
  const [app, ...others] = (await runningApps()).filter(
    ({ name, pid }) => String(pid) === wanted || name.toLowerCase() === wanted.toLowerCase(),
  );
  if (!app) throw new Error(`No running app has the name or process id ${quoted(wanted)}. List the apps to see them.`);
  if (others.length === 0) return app;
  const pids = [app, ...others].map(({ pid }) => pid).join(", ");
  throw new Error(`${quoted(wanted)} is ambiguous. Give one of these process ids: ${pids}.`);
}

function itemOf(element: Element, window: Element): Seen {
  const { role, checked, editable, actions } = element;
  const control = element !== window && (editable || checked !== null || actions.includes("press"));
  // An icon button often has only a tooltip.
  const name = element.name || (control && element.description) || "";
  const states = [
    !element.enabled && "disabled",
    checked && { on: "checked", off: "unchecked", mixed: "mixed" }[checked],
    element.selected && "selected",
  ].filter((state) => typeof state === "string");
  return { role, name, value: element.value === name ? "" : (element.value ?? ""), control, states, element, window };
}

/** What the app shows, in reading order. The digest covers its text too: "Delete a?" is not "Delete b?". */
export async function observe(app: DesktopApp): Promise<Observation> {
  const items: Seen[] = [];
  const pending = (await app.children()).reverse().map((window) => itemOf(window, window));
  for (let visited = 0; visited < MAX_VISITED && items.length < MAX_ITEMS; visited++) {
    const item = pending.pop();
    if (!item) break;
    if (!item.element.visible) continue;
    if (item.control || item.name || item.value || item.element === item.window) items.push(item);
    for (const child of (await item.element.children()).reverse()) pending.push(itemOf(child, item.window));
  }
  const facts = items.map(({ role, name, value, control, states }) => [role, name, value, control, states]);
  const digest = createHash("sha256")
    .update(JSON.stringify([app.pid, facts]))
    .digest("hex")
    .slice(0, 12);
  return { name: app.name, pid: app.pid ?? 0, items, partial: pending.length > 0, digest };
}

/** Observes again and again, for a caller that waits for a change. The last look starts after the time is up. */
export async function* watch(pid: number, signal?: AbortSignal): AsyncGenerator<Observation> {
  const deadline = Date.now() + REACTION_MS;
  for (let last = false; !last; ) {
    await sleep(LOOK_EVERY_MS);
    last = Date.now() > deadline;
    yield await patiently(findApp(String(pid)).then(observe), signal);
  }
}

/** Keys go to whatever has the keyboard, so none is sent until the target is seen to have it. */
export async function pressKey(
  { key, held }: { key: string; held: string[] },
  target: Seen,
  pid: number,
  signal?: AbortSignal,
): Promise<void> {
  const { inputSim } = await library();
  const isWindow = target.element === target.window;
  // Not every window manager lets a window be raised; focusing a control often does it anyway.
  const raised = target.window.activate().catch(() => {});
  // Each step is given up by itself, or the key would still be sent when a frozen app wakes.
  await patiently(raised, signal);
  if (!isWindow) await patiently(target.element.focus(), signal);
  for await (const { items } of watch(pid, signal)) {
    const now = items.find(({ role, name }) => role === target.role && name === target.name);
    if (now?.window.active && (isWindow || now.element.focused)) return patiently(inputSim().chord(key, held));
  }
  throw new Error(
    `${label(target)} did not take the keyboard, so no key was sent. Observe the app again, and name a control.`,
  );
}
