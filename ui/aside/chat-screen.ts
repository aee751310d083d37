import { getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { CURSOR_MARKER, Editor, matchesKey, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Chat } from "../../effects/api.ts";
import { wasPromoted } from "../../machines/aside/chart.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { formatCost } from "../../machines/rules/format.ts";
import { statusOf } from "../../machines/status.ts";
import type { World } from "../../machines/world.ts";
import type { Exchange } from "../../persistence/chats.ts";
import type { Hint, Panel } from "../components/panel.ts";
import { safelyTyped } from "../components/typed.ts";
import { isKey, keyFor, type Screen, type ScreenHost } from "../show-panel.ts";
import { oneLine, plain } from "../text.ts";
import { hintFor, isBound, type PanelKeys } from "./keys.ts";
import { promotable } from "./promote.ts";
import { Review } from "./review.ts";
import { createTranscript, marked } from "./transcript.ts";

export interface ChatOptions {
  keys: PanelKeys;
  /** Opens on the review of this answer. */
  review?: Exchange;
  world(): World;
  ask(question: string): void;
  clear(): void;
  /** Whether Pi's own editor would run this text. */
  isCommand(text: string): boolean;
  /** Returns what to tell the user, or throws it. */
  promote(exchange: Exchange): string;
}

const END = Number.POSITIVE_INFINITY;
/** Of the panel's rows. More would push a failure's message out of a short panel. */
const INPUT_SHARE = 0.2;
const SIGHT = { btw: "sees main", side: "does not see main" };

/** The panel of `/btw` and `/side`. All that is worth keeping is in the thread, so closing it loses nothing. */
export class ChatScreen implements Screen {
  readonly #host: ScreenHost<void>;
  readonly #chat: Chat;
  readonly #options: ChatOptions;
  readonly #editor: Editor;
  readonly #transcript: ReturnType<typeof createTranscript>;
  #review?: Review;
  /** Shown until the next key. */
  #remark?: { text: string; colour: "success" | "warning" };

  constructor(host: ScreenHost<void>, chat: Chat, options: ChatOptions) {
    this.#host = host;
    this.#chat = chat;
    this.#options = options;
    this.#transcript = createTranscript(chat, host.theme);
    this.#review = options.review && new Review(host, options.review, options.keys);
    this.#editor = new Editor(host.tui, { borderColor: () => "", selectList: getSelectListTheme() });
    this.#editor.focused = true;
    this.#editor.onSubmit = (text) => this.#submit(text);
    chat.onChange = () => {
      if (this.#editor.getExpandedText() !== chat.thread.draft) this.#editor.setText(plain(chat.thread.draft));
      host.tui.requestRender();
    };
    chat.onChange();
    host.scrollTo(END);
  }

  dispose(): void {
    this.#chat.onChange = undefined;
  }

  handleInput(data: string): boolean {
    this.#remark = undefined;
    try {
      if (this.#review) this.#reviewKey(data, this.#review);
      else return this.#chatKey(data);
    } catch (error) {
      this.#remark = { text: messageOf(error), colour: "warning" };
    } finally {
      this.#chat.thread.draft = this.#editor.getExpandedText();
    }
    return true;
  }

  #chatKey(data: string): boolean {
    const chat = this.#chat;
    const arrow = isKey(data, "tui.select.up") || isKey(data, "tui.select.down");
    if (isBound(data, this.#options.keys.promote)) this.#openReview();
    else if (chat.pending && matchesKey(data, "ctrl+c")) chat.stop();
    else if (isKey(data, "tui.select.cancel")) this.#host.close();
    else if (isKey(data, "tui.select.pageUp") || isKey(data, "tui.select.pageDown")) return false;
    else if (arrow && this.#editor.getLines().length === 1) return false;
    else this.#editor.handleInput(data);
    return true;
  }

  #openReview(): void {
    const { keys, world } = this.#options;
    this.#review = new Review(this.#host, promotable(this.#chat, world()), keys);
  }

  /** The input is where Pi's editor was, so commands get typed into it. None may be paid for as a question. */
  #submit(typed: string): void {
    const chat = this.#chat;
    const args = new RegExp(`^/${chat.name}(?:$|\\s+)(.*)`, "s").exec(typed)?.[1];
    const word = args?.toLowerCase();
    const question = args ?? typed;
    if (word === "promote") this.#openReview();
    else if (word === "stop") chat.stop();
    else if (word === "clear") this.#options.clear();
    else if (args === undefined && this.#options.isCommand(typed))
      this.#refuse(typed, `Commands do not run here. Close the panel with ${keyFor("tui.select.cancel")} first.`);
    else if (question && chat.pending) this.#refuse(typed, "Wait for this answer, or stop it with ctrl+c.");
    else if (question) {
      this.#options.ask(question);
      this.#host.scrollTo(END);
    }
  }

  #refuse(typed: string, why: string): void {
    this.#editor.setText(typed);
    this.#remark = { text: why, colour: "warning" };
  }

  #reviewKey(data: string, review: Review): void {
    const decision = review.handleInput(data);
    if (!decision) return;
    this.#review = undefined;
    this.#host.scrollTo(END);
    if (decision === "send") this.#remark = { text: this.#options.promote(review.exchange), colour: "success" };
  }

  panel(width: number, height: number): Panel {
    const { theme } = this.#host;
    const { name, thread } = this.#chat;
    const world = this.#options.world();
    const { goal } = statusOf(world);
    const needed = goal?.state === "needs-you" || goal?.state === "blocked";
    const alert = needed
      ? [theme.fg("warning", truncateToWidth(`? Main needs you: ${oneLine(goal.reason ?? "")}`, width, "…"))]
      : [];
    if (this.#review) return this.#review.panel(width, height, alert);

    const { text, colour } = this.#remark ?? { text: thread.problem, colour: "error" as const };
    const glyph = { success: "✓", warning: "!", error: "✗" }[colour];
    const said = text
      ? marked(theme.fg(colour, glyph), wrapTextWithAnsi(theme.fg(colour, oneLine(text)), width - 2))
      : [];
    const pinned = [...alert, ...said, ...this.#input(width, Math.floor(height * INPUT_SHARE) || 1)];
    return {
      // The panel hides the editor, and Pi's spinner with it.
      title: `/${name}${world.run.matches("running") ? theme.fg("muted", " · main is working") : ""}`,
      note: [SIGHT[name], "no tools", thread.cost > 0 && formatCost(thread.cost)].filter(Boolean).join(" · "),
      body: this.#transcript(width, (id) => wasPromoted(world.aside.context, id)),
      pinned,
      pinnedCursor: pinned.findIndex((line) => line.includes(CURSOR_MARKER)),
      hints: this.#hints(world, needed),
      scrollKeys: "↑↓",
    };
  }

  #input(width: number, rows: number): string[] {
    const lines = this.#editor.render(width - 2).slice(1, -1);
    const top = Math.max(0, lines.findIndex((line) => line.includes(CURSOR_MARKER)) + 1 - rows);
    return marked(this.#host.theme.fg("accent", top > 0 ? "…" : "›"), lines.slice(top, top + rows).map(safelyTyped));
  }

  #hints({ aside }: World, needed: boolean): Hint[] {
    const { pending, thread } = this.#chat;
    const close: Hint = [keyFor("tui.select.cancel"), needed ? "answer main" : "close"];
    if (pending) return [["ctrl+c", "stop"], close];
    const latest = thread.exchanges.at(-1);
    const canPromote = latest && !wasPromoted(aside.context, latest.id);
    const promote = canPromote ? hintFor(this.#options.keys.promote, "send answer to main") : [];
    return [[keyFor("tui.input.submit"), "ask"], ...promote, close];
  }
}
