import { matchesKey, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Exchange } from "../../persistence/chats.ts";
import { type Panel, renderPanel } from "../components/panel.ts";
import { isKey, keyFor, type ScreenHost } from "../show-panel.ts";
import { plain } from "../text.ts";
import { hintFor, isBound, type PanelKeys } from "./keys.ts";

/** An answer as it would be sent: not as Markdown, which can hide text. It scrolls itself, to know what was shown. */
export class Review {
  readonly exchange: Exchange;
  readonly #host: ScreenHost<void>;
  readonly #keys: PanelKeys;
  #top = 0;
  #page = 1;
  #endShown = false;

  constructor(host: ScreenHost<void>, exchange: Exchange, keys: PanelKeys) {
    this.exchange = exchange;
    this.#host = host;
    this.#keys = keys;
  }

  /** What the user has decided with this key, if anything. */
  handleInput(data: string): "send" | "back" | undefined {
    if (isBound(data, this.#keys.reviewConfirm)) return this.#endShown ? "send" : undefined;
    if (isKey(data, "tui.select.cancel")) return "back";
    if (isBound(data, this.#keys.reviewStart)) this.#top = 0;
    else if (isBound(data, this.#keys.reviewEnd)) this.#top = Number.POSITIVE_INFINITY;
    else if (isKey(data, "tui.select.up")) this.#top -= 1;
    else if (isKey(data, "tui.select.down")) this.#top += 1;
    else if (isKey(data, "tui.select.pageUp")) this.#top -= this.#page;
    else if (isKey(data, "tui.select.pageDown") || matchesKey(data, "space")) this.#top += this.#page;
    return undefined;
  }

  /** `alert` stays in view below the text. */
  panel(width: number, height: number, alert: string[]): Panel {
    const { theme, scrollTo } = this.#host;
    const { question, answer } = this.exchange;
    const body = [
      ...wrapTextWithAnsi(theme.bold(plain(question)), width),
      "",
      ...wrapTextWithAnsi(plain(answer), width),
    ];
    const back = [keyFor("tui.select.cancel"), "back"] as [string, string];
    const common = { title: "Send this to the main work?", body, scrollKeys: "↑↓" };
    const ready: Panel = {
      ...common,
      pinned: [
        ...alert,
        theme.fg("success", "✓ ") + theme.fg("muted", "That is all of it. It will not interrupt running work."),
      ],
      hints: [...hintFor(this.#keys.reviewConfirm, "send"), back],
    };
    const { top, rows } = renderPanel(ready, width + 2, height, theme, this.#top);
    [this.#top, this.#page] = [top, Math.max(1, rows - 1)];
    this.#endShown ||= rows > 0 && top + rows >= body.length;
    scrollTo(top);
    if (this.#endShown) return ready;
    return {
      ...common,
      pinned: [...alert, theme.fg("warning", "↓ Read to the end to send it.")],
      hints: [...hintFor(this.#keys.reviewEnd, "last line"), back],
    };
  }
}
