import type { ExtensionContext, Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { type Component, type TUI, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { setTemporaryTheme } from "../terminal/theme.ts";
import { oneLine } from "../text.ts";

const KEY = "statecraft-plan";
const FADE: ThemeColor[] = ["accent", "accent", "accent", "muted", "dim", "muted"];
const FRAME_MS = 360;
const HINT = "/plan off to leave";

export function planningLine(task: string, frame: number, width: number, theme: Theme): string {
  const state = ` ${theme.fg(FADE[frame % FADE.length] ?? "accent", "●")} ${theme.fg("accent", "planning")}`;
  const hint = width >= 60 ? `  ${HINT} ` : "";
  const detail = ["", "read-only", ...(task ? [oneLine(task.slice(0, 400))] : [])].join(" · ");
  const room = width - visibleWidth(state) - hint.length;
  return state + theme.fg("muted", truncateToWidth(detail, Math.max(0, room), "…", true)) + theme.fg("dim", hint);
}

function fadingLine(task: string, tui: TUI, theme: Theme): Component & { dispose(): void } {
  let frame = 0;
  const fading = setInterval(() => {
    if (FADE[frame % FADE.length] !== FADE[++frame % FADE.length]) tui.requestRender();
  }, FRAME_MS).unref();
  return {
    render: (width) => [planningLine(task, frame, width, theme)],
    invalidate() {},
    dispose: () => clearInterval(fading),
  };
}

/** Shows the line and the theme, or with `task` null takes them away. */
export function showPlanning({ ui, mode }: ExtensionContext, task: string | null): void {
  if (mode === "tui") {
    setTemporaryTheme(task === null ? undefined : "plan");
    ui.setWidget(KEY, task === null ? undefined : (tui, theme) => fadingLine(task, tui, theme));
  } else ui.setStatus(KEY, task === null ? undefined : "● planning");
}
