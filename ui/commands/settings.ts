import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import type { EffectiveSetting } from "../../persistence/settings/store.ts";
import { showPanel } from "../show-panel.ts";
import { describeSetting, editableValue, parseValue, showValue } from "./setting-text.ts";
import { type Save, settingsScreen } from "./settings-screen.ts";

/** These are read once, as a session starts. */
const NEEDS_RELOAD = /^(ui|keys|computer)\./;

function row({ path, value }: EffectiveSetting): string {
  return `${path}: ${showValue(value)}`;
}

async function askInDialogs({ settings, notify }: App, ctx: ExtensionContext, save: Save): Promise<void> {
  for (;;) {
    const choice = await ctx.ui.select("statecraft settings", [...settings.effective.map(row), "Done"]);
    const setting = settings.effective.find((candidate) => row(candidate) === choice);
    if (!setting) return;
    const title = `${setting.path}: ${describeSetting(setting, settings)}`;
    const isSwitch = typeof setting.value === "boolean";
    const text = await (isSwitch
      ? ctx.ui.select(title, ["on", "off"])
      : ctx.ui.input(title, editableValue(setting.value)));
    if (text === undefined) continue;
    await save(setting.path, isSwitch ? text === "on" : parseValue(setting, text)).catch((error) =>
      notify(ctx, messageOf(error), "error"),
    );
  }
}

/** A screen in the TUI, Pi's dialogs in RPC, and a list without a UI. */
export async function openSettings(app: App, ctx: ExtensionContext): Promise<void> {
  const { settings, notify } = app;
  if (!ctx.hasUI) return notify(ctx, [...settings.effective.map(row), `Change them in ${settings.path}.`].join("\n"));

  const before = new Set(settings.effective.map(row));
  let saving: Promise<unknown> = Promise.resolve();
  const save: Save = (path, value) => {
    const saved = saving.then(async () => {
      await settings.set(path, value);
      const source = settings.effective.find((setting) => setting.path === path)?.source;
      if (source !== settings.path) throw new Error(`Saved, but ${source} overrides it while that is set.`);
    });
    saving = saved.catch(() => {});
    return saved;
  };
  if (ctx.mode === "tui") await showPanel(ctx, (host) => settingsScreen(host, settings, save));
  else await askInDialogs(app, ctx, save);
  await saving;

  const changed = settings.effective.filter((setting) => !before.has(row(setting)));
  if (changed.length === 0) return;
  const reload = changed.some(({ path }) => NEEDS_RELOAD.test(path)) ? " /reload applies it." : "";
  notify(ctx, `Saved ${changed.map(row).join(" · ")}.${reload}`);
}
