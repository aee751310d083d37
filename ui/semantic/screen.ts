import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { visible } from "../../machines/rules/visible.ts";
import { choiceRow, movedCursor } from "../components/choice-row.ts";
import { memo } from "../components/memo.ts";
import { isKey, keyFor, type Screen, type ScreenHost } from "../show-panel.ts";
import { oneLine } from "../text.ts";
import { textOf } from "../typing.ts";

const COLOURS: Record<string, ThemeColor> = { "+": "toolDiffAdded", "-": "toolDiffRemoved", "@": "accent" };

/** Long lines wrap, since a cut one would be approved unseen. */
function diffLines(diff: string, width: number, theme: Theme): string[] {
  return visible(diff.trimEnd())
    .split("\n")
    .flatMap((line) => {
      const sign = line.slice(0, 1);
      return wrapTextWithAnsi(line.slice(1), width - 1).map((part) =>
        theme.fg(COLOURS[sign] ?? "toolDiffContext", sign + part),
      );
    });
}

export function patchScreen({ theme, close }: ScreenHost<boolean>, summary: string, diff: string): Screen {
  let cursor = 0;
  const linesAt = memo((width: number) => diffLines(diff, width, theme));
  return {
    panel(width) {
      return {
        title: `Patch · ${oneLine(summary)}`,
        body: linesAt(width),
        pinned: choiceRow(["Reject", "Apply"], cursor, width, theme),
        hints: [
          ["←→", "select"],
          [keyFor("tui.select.confirm"), "choose"],
          [keyFor("tui.select.cancel"), "reject"],
        ],
        scrollKeys: "↑↓",
      };
    },
    handleInput(data) {
      const moved = movedCursor(data, cursor, 2);
      if (isKey(data, "tui.select.cancel")) close(false);
      else if (isKey(data, "tui.select.confirm")) close(cursor === 1);
      else if (moved !== undefined) cursor = moved;
      // A sentence that was meant for the editor must not apply the patch on its Enter.
      else if (textOf(data)) cursor = 0;
      else return false;
      return true;
    },
  };
}
