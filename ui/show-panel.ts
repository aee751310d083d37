import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  type Container,
  getKeybindings,
  type Keybinding,
  matchesKey,
  type TUI,
} from "@earendil-works/pi-tui";
import { innerWidth, type Panel, renderPanel } from "./components/panel.ts";

export interface Screen {
  /** `width` is what the content may fill, and `height` the whole panel's rows. Called for each frame. */
  panel(width: number, height: number): Panel;
  /** Returns true if it used the key. Otherwise the arrow, page, Home and End keys scroll the body. */
  handleInput(data: string): boolean;
  dispose?(): void;
}

export interface ScreenHost<Result> {
  /** Call `tui.requestRender()` after a change that no key caused. */
  tui: TUI;
  theme: Theme;
  close(result?: Result): void;
  /** Puts this line of the body at the top. `Infinity` follows the end until the user scrolls up. */
  scrollTo(line: number): void;
  scrollPages(pages: number): void;
}

interface PanelOptions {
  /** Closes the panel with no result. */
  signal?: AbortSignal;
  /** The most rows to take of those that are free, for a panel that should leave the transcript in view. */
  maxRows?: (free: number) => number;
  /** For a panel that the user did not open. Tells the terminal that Pi waits for them. */
  blocked?: { kind: "question" | "permission"; message: string };
}

/** With fewer rows than this in the editor's place, a panel covers the footer and widgets instead. */
const LEAST_ROWS = 10;
const TYPING_PAUSE_MS = 800;

/** The first key the user has bound to one of Pi's actions, for a hint. */
export function keyFor(action: Keybinding): string {
  return (getKeybindings().getKeys(action)[0] ?? "").replace("escape", "esc");
}

export function isKey(data: string, action: Keybinding): boolean {
  return getKeybindings().matches(data, action);
}

/** Pi tells a dialog nothing of its room, and clips it when the queue, widgets and footer need the rows too. */
function freeRows(tui: TUI, dialog: Component, width: number): number | undefined {
  const [_transcript, ...dock] = tui.children;
  const others = dock.filter((part) => !(part as Container).children?.includes(dialog));
  // Another dialog has taken its place for now.
  if (others.length === dock.length) return undefined;
  return others.reduce((rows, part) => rows - part.render(width).length, tui.terminal.rows - 1);
}

/** Shows a panel in the editor's place, in the TUI only, until it is closed. */
export async function showPanel<Result>(
  ctx: ExtensionContext,
  open: (host: ScreenHost<Result>) => Screen,
  { signal, blocked, maxRows = (free) => free }: PanelOptions = {},
): Promise<Result | undefined> {
  // The end of a sentence that the user is typing, and its Enter, must not answer for them.
  for (let draft = ""; blocked && !signal?.aborted; await sleep(TYPING_PAUSE_MS)) {
    const now = ctx.ui.getEditorText();
    if (!now || now === draft) break;
    draft = now;
  }
  if (signal?.aborted) return undefined;
  return ctx.ui.custom<Result | undefined>(
    (tui, theme, _keys, close) => {
      let scrolled = 0;
      let shown = { top: 0, rows: 1, length: 0 };
      const scrollTo = (line: number): void => {
        scrolled = line;
        shown.top = Math.max(0, Math.min(line, shown.length - shown.rows));
      };
      const scrollBy = (lines: number): void => {
        if (lines < 0 || scrolled !== Number.POSITIVE_INFINITY) scrollTo(Math.max(0, shown.top + lines));
      };
      const scrollPages = (pages: number): void => scrollBy(pages * Math.max(1, shown.rows - 1));
      const screen = open({ tui, theme, close, scrollTo, scrollPages });

      const draw = (width: number, height: number): string[] => {
        const panel = screen.panel(innerWidth(width), height);
        const { lines, top, rows } = renderPanel(panel, width, height, theme, scrolled);
        shown = { top, rows, length: panel.body.length };
        if (scrolled !== Number.POSITIVE_INFINITY) scrolled = top;
        return lines;
      };
      const abort = (): void => close(undefined);
      const dialog = {
        capturesViewportInput: true,
        render(width: number): string[] {
          const free = freeRows(tui, dialog, width) ?? tui.terminal.rows;
          return free < LEAST_ROWS ? [] : draw(width, Math.max(LEAST_ROWS, maxRows(free)));
        },
        handleInput(data: string): void {
          if (screen.handleInput(data)) return;
          if (isKey(data, "tui.select.up")) scrollBy(-1);
          else if (isKey(data, "tui.select.down")) scrollBy(1);
          else if (isKey(data, "tui.select.pageUp")) scrollPages(-1);
          else if (isKey(data, "tui.select.pageDown")) scrollPages(1);
          else if (matchesKey(data, "home")) scrollTo(0);
          else if (matchesKey(data, "end")) scrollTo(Number.POSITIVE_INFINITY);
        },
        invalidate(): void {},
        dispose(): void {
          signal?.removeEventListener("abort", abort);
          cover.hide();
          screen.dispose?.();
        },
      };
      const cover = tui.showOverlay(
        { render: (width) => draw(width, tui.terminal.rows), invalidate() {} },
        {
          anchor: "bottom-left",
          width: "100%",
          nonCapturing: true,
          visible: (width) => (freeRows(tui, dialog, width) ?? LEAST_ROWS) < LEAST_ROWS,
        },
      );
      signal?.addEventListener("abort", abort);
      return dialog;
    },
    { blocked },
  );
}
