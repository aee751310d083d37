import { getMarkdownTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { Markdown, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Chat } from "../../effects/api.ts";
import { plural } from "../../machines/rules/format.ts";
import type { Exchange } from "../../persistence/chats.ts";
import { plain } from "../text.ts";

const SHOWN = 50;
const GUTTER = 2;

const INTRODUCTIONS = {
  btw: "Ask about the main work. It goes on undisturbed, and sees none of this.",
  side: "A chat for this project, apart from the main work and kept across restarts.",
};

/** Puts `mark` before the first line, and indents the rest to match. */
export function marked(mark: string, lines: readonly string[]): string[] {
  return lines.map((line, index) => `${index === 0 ? mark : " "} ${line}`);
}

/** Draws a chat's exchanges. The main work redraws the screen often, so each is laid out once for a width. */
export function createTranscript(
  chat: Chat,
  theme: Theme,
): (width: number, isPromoted: (id: string) => boolean) => string[] {
  const drawn = new WeakMap<object, { width: number; lines: string[] }>();

  function draw(exchange: Omit<Exchange, "id">, width: number): string[] {
    const kept = drawn.get(exchange);
    if (kept?.width === width) return kept.lines;
    const question = wrapTextWithAnsi(theme.bold(plain(exchange.question)), width - GUTTER);
    const answer = exchange.answer
      ? new Markdown(plain(exchange.answer), 0, 0, getMarkdownTheme()).render(width - GUTTER)
      : [theme.fg("dim", "Thinking…")];
    const lines = [...marked(theme.fg("accent", "›"), question), ...marked(" ", answer)];
    drawn.set(exchange, { width, lines });
    return lines;
  }

  return (width, isPromoted) => {
    const { exchanges } = chat.thread;
    const blocks = exchanges
      .slice(-SHOWN)
      .map((each) => [...draw(each, width), ...(isPromoted(each.id) ? [theme.fg("success", "  ✓ promoted")] : [])]);
    if (exchanges.length > SHOWN)
      blocks.unshift([theme.fg("dim", `${plural(exchanges.length - SHOWN, "older answer")} not shown`)]);
    if (chat.pending) blocks.push(draw(chat.pending, width));
    if (blocks.length === 0) return wrapTextWithAnsi(theme.fg("muted", INTRODUCTIONS[chat.name]), width);
    return blocks.flatMap((block) => ["", ...block]).slice(1);
  };
}
