import {
  type Action,
  label,
  listItems,
  matches,
  numbered,
  parseKey,
  quoted,
  type Step,
} from "../../machines/rules/computer.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { findApp, type Observation, observe, patiently, pressKey, runningApps, type Seen, watch } from "./desktop.ts";

/** The confirmation shows all of it. */
const MAX_TEXT = 1000;

export interface Asker {
  /** Throws unless the user says yes. */
  confirm(question: string): Promise<void>;
  signal?: AbortSignal;
}

function describe({ name, pid, digest, items, partial }: Observation): string {
  const more = partial ? ["The app has more, which is not listed and cannot be acted on."] : [];
  return [`${quoted(name)} · pid ${pid} · digest ${digest}`, ...listItems(items), ...more].join("\n");
}

/** The app once it has changed and come to rest, or as it is when it has had its time. */
async function aftermath(before: Observation, signal?: AbortSignal): Promise<Observation> {
  let latest = before;
  for await (const now of watch(before.pid, signal)) {
    if (now.digest !== before.digest && now.digest === latest.digest) return now;
    latest = now;
  }
  return latest;
}

/** One party's view of the desktop. The user and the model have one each, so neither renumbers the other's. */
export class Operator {
  readonly #readable: Set<number> | undefined;
  #seen: Observation | undefined;
  #lastUsed: Seen | undefined;

  /** With `asksToRead`, the user is also asked before each app is first observed. */
  constructor({ asksToRead }: { asksToRead: boolean }) {
    this.#readable = asksToRead ? new Set() : undefined;
  }

  get digest(): string | undefined {
    return this.#seen?.digest;
  }

  async run(step: Step, asker: Asker): Promise<string> {
    if (step.action === "apps") {
      const apps = await patiently(runningApps(), asker.signal);
      const lines = apps.map(({ name, pid }) => `${quoted(name)} · pid ${pid}`).sort();
      return lines.join("\n") || "No running app has an accessibility tree.";
    }
    if (step.action !== "observe") return this.#act(step, asker);
    const app = await patiently(findApp(step.app), asker.signal);
    const pid = app.pid ?? 0;
    if (this.#readable?.has(pid) === false) {
      await asker.confirm(`Read the windows of ${quoted(app.name)} for the rest of this conversation?`);
      this.#readable.add(pid);
    }
    if (pid !== this.#seen?.pid) this.#lastUsed = undefined;
    this.#seen = await patiently(observe(app), asker.signal);
    return describe(this.#seen);
  }

  async #act(action: Action, { confirm, signal }: Asker): Promise<string> {
    const seen = this.#seen;
    if (!seen) throw new Error("Observe an app first.");
    // Models that fill in every parameter give 0 for no element.
    const target =
      action.action === "key" && !action.element ? this.#keyTarget(seen) : numbered(seen.items, action.element ?? 0);
    const { words, perform } = planOf(action, target);
    const deed = `${words} ${label(target)} of ${quoted(seen.name)}`;
    await confirm(`${deed}?`);

    // Only now, because the app may have changed while the question was open.
    const now = await patiently(findApp(String(seen.pid)).then(observe), signal);
    const live = now.items[seen.items.indexOf(target)];
    if (now.digest !== seen.digest || !live) {
      throw new Error(`${quoted(seen.name)} has changed since it was observed, so nothing was done. Observe it again.`);
    }
    this.#seen = undefined;
    await perform(live, seen.pid, signal);
    this.#lastUsed = live;

    try {
      const after = await aftermath(seen, signal);
      this.#seen = after;
      return `Done: ${deed}.\n${describe(after)}`;
    } catch (error) {
      // Not a failure, or the action might be repeated.
      return `Done: ${deed}.\nThe app could not be observed afterwards. ${messageOf(error)}`;
    }
  }

  /** An app in the background reports no focus, so the control last used stands in, and then its only window. */
  #keyTarget({ items }: Observation): Seen {
    const [target] =
      [
        items.filter(({ control, element }) => control && element.focused),
        this.#lastUsed ? matches(items, this.#lastUsed) : [],
        items.filter(({ element, window }) => element === window),
      ].find((candidates) => candidates.length === 1) ?? [];
    if (!target) throw new Error("Where the key should go is ambiguous. Give a control's number.");
    return target.control ? numbered(items, items.filter(({ control }) => control).indexOf(target) + 1) : target;
  }
}

interface Plan {
  words: string;
  perform(live: Seen, pid: number, signal?: AbortSignal): Promise<void>;
}

/** Throws on an action that cannot work, before the user is asked about it. */
function planOf(action: Action, target: Seen): Plan {
  if (action.action === "click") {
    const { checked, actions } = target.element;
    // GTK 3's switches and toggle buttons answer only to the keyboard.
    if (checked !== null && !actions.includes("press")) return planOf({ action: "key", key: "Space" }, target);
    return { words: "Click", perform: ({ element }) => patiently(element.press()) };
  }
  if (action.action === "key") {
    const { key, held } = parseKey(action.key);
    return { words: `Press ${[...held, key].join("+")} in`, perform: (...where) => pressKey({ key, held }, ...where) };
  }
  if (!target.element.editable) throw new Error(`${label(target)} does not take text.`);
  if (action.text.length > MAX_TEXT) throw new Error(`Type at most ${MAX_TEXT} characters at a time.`);
  return {
    words: `Type ${quoted(action.text)} into`,
    perform: ({ element }) => patiently(element.typeText(action.text)),
  };
}
