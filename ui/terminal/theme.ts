import { type ExtensionContext, parseArgs, Theme, type ThemeToken } from "@earendil-works/pi-coding-agent";
import type { TUI } from "@earendil-works/pi-tui";
import type { App } from "../../effects/api.ts";

/** Each has a twin named `<name>-light`. */
type OurTheme = "statecraft" | "plan";

let temporary: OurTheme | undefined;
let refresh: (() => void) | undefined;

/** Shows `name`, dark or light to match, until called with undefined. Safe in any mode, and before the screen is up. */
export function setTemporaryTheme(name: OurTheme | undefined): void {
  if (name === temporary) return;
  temporary = name;
  refresh?.();
}

export function registerTheme(app: App): void {
  app.pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui") return;
    // An empty widget hears of every theme change. Pi resets the theme after `/new` and `/reload`, with no event.
    ctx.ui.setWidget("statecraft-theme", (tui) => themeKeeper(app, ctx, tui), { placement: "belowEditor" });
  });
  app.pi.on("session_shutdown", () => {
    temporary = undefined;
  });
}

function themeKeeper({ pi, settings }: App, { ui }: ExtensionContext, tui: TUI) {
  const flag = parseArgs(process.argv.slice(2)).useTheme;
  // A theme with no colours has the terminal's appearance. Asking the system theme would rebuild it every time.
  const none = Object.fromEntries(Object.keys(ui.theme.colors).map((token) => [token, ""])) as Record<
    ThemeToken,
    string
  >;
  const blank = new Theme(none, none, "256color");
  let applied: string | undefined;
  let reportedScheme: string | undefined;

  function apply(): void {
    const saved = pi.getSettings().theme;
    const chosen = flag ?? saved;
    const [light = "system", dark = light] = chosen?.split("/").map((name) => name.trim()) ?? [];
    const terminal = reportedScheme ?? blank.appearance;
    const own = terminal === "light" ? light : dark;
    const showing = ui.theme.name;
    // Anything else is a preview in `/settings`, or another extension's choice.
    if (showing !== own && showing !== applied) return;

    const ours = temporary ?? (!chosen && settings.current.ui.theme ? "statecraft" : undefined);
    const appearance = own === "system" ? terminal : ui.getTheme(own)?.appearance;
    const wanted = ours ? ours + (appearance === "light" ? "-light" : "") : own;
    const theme = ui.getTheme(wanted);
    if (!theme || wanted === showing) return;
    applied = wanted;
    // Pi saves a theme given by name, unless it is the saved one; only a name brings back its hot reload.
    ui.setTheme(wanted === saved ? wanted : theme);
    // Pi stops following the terminal once it is handed a theme.
    tui.setTerminalColorSchemeNotifications(true);
  }

  const unsubscribe = tui.onTerminalColorSchemeChange((scheme) => {
    reportedScheme = scheme;
    apply();
  });
  refresh = apply;
  apply();
  return {
    render: () => [],
    invalidate: () => queueMicrotask(() => refresh?.()),
    dispose() {
      refresh = undefined;
      unsubscribe();
    },
  };
}
