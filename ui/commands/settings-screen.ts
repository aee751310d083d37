import { getSettingsListTheme } from "@earendil-works/pi-coding-agent";
import { type Input, SettingsList, truncateToWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { messageOf } from "../../machines/rules/errors.ts";
import type { EffectiveSetting, SettingsStore } from "../../persistence/settings/store.ts";
import type { Hint } from "../components/panel.ts";
import { keyFor, type Screen, type ScreenHost } from "../show-panel.ts";
import { oneLine } from "../text.ts";
import { inputWith } from "../typing.ts";
import { describeSetting, editableValue, parseValue, showValue } from "./setting-text.ts";

export type Save = (path: string, value: unknown) => Promise<void>;

const VISIBLE_ROWS = 10;
/** Below this width Pi's list gives a value's columns to its label, so it is drawn wider with the labels cut. */
const LIST_WIDTH = 60;

export function settingsScreen({ tui, theme, close }: ScreenHost<void>, store: SettingsStore, save: Save): Screen {
  const find = (path: string): EffectiveSetting | undefined => store.effective.find((each) => each.path === path);
  let selected: EffectiveSetting | undefined;
  let input: Input | undefined;
  let problem = store.problems.join(" ");
  let labelWidth = 0;

  async function change(path: string, value: unknown): Promise<void> {
    try {
      await save(path, value);
      input = undefined;
    } catch (error) {
      problem = messageOf(error);
    }
    list.updateValue(path, showValue(find(path)?.value));
    tui.requestRender();
  }

  function activate(path: string, shown: string): void {
    const setting = find(path);
    if (!setting) return;
    if (typeof setting.value === "boolean") return void change(path, shown === "on");
    list.updateValue(path, showValue(setting.value));
    input = inputWith(editableValue(setting.value));
    input.onSubmit = (text) => void change(path, parseValue(setting, text));
    input.onEscape = () => {
      input = undefined;
    };
  }

  const style = getSettingsListTheme();
  const list = new SettingsList(
    store.effective.map(({ path, value }) => ({
      id: path,
      label: path,
      currentValue: showValue(value),
      values: typeof value === "boolean" ? ["on", "off"] : [""],
    })),
    VISIBLE_ROWS,
    {
      ...style,
      label(text, isSelected) {
        if (isSelected) selected = find(text.trim());
        return style.label(truncateToWidth(text.trim(), Math.min(text.length, labelWidth), "…", true), isSelected);
      },
    },
    activate,
    close,
    { enableSearch: true },
  );

  return {
    panel(width) {
      selected = undefined;
      labelWidth = width - 7;
      const [search = "", _gap, ...rest] = list.render(Math.max(width, LIST_WIDTH));
      // The panel shows the position and hints that the list ends with.
      const body = [truncateToWidth(search, width, ""), ...rest.slice(0, -2).slice(0, VISIBLE_ROWS)];
      const setting = selected as EffectiveSetting | undefined;
      const name = setting && setting.path.length > labelWidth ? `${setting.path}: ` : "";
      const about = problem
        ? theme.fg("error", oneLine(problem))
        : theme.fg("muted", setting ? name + describeSetting(setting, store) : "");
      const [confirm, cancel] = [keyFor("tui.select.confirm"), keyFor("tui.select.cancel")];
      const editing: Hint[] = [
        [confirm, "save"],
        [cancel, "back"],
      ];
      const browsing: Hint[] = [
        [confirm, "change"],
        ["type", "to search"],
        [cancel, "close"],
      ];
      return {
        title: "Settings",
        note: setting && `${store.effective.indexOf(setting) + 1} of ${store.effective.length}`,
        body,
        bodyCursor: body.findIndex((line) => line.startsWith(style.cursor)),
        pinned: [...(input?.render(width) ?? []), ...wrapTextWithAnsi(about, width)],
        pinnedCursor: 0,
        hints: input ? editing : browsing,
      };
    },
    handleInput(data) {
      problem = "";
      (input ?? list).handleInput(data);
      return true;
    },
  };
}
