// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are what it looks for
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { CURSOR_MARKER, renderFakeCursor, visibleWidth } from "@earendil-works/pi-tui";
import { expect } from "vitest";
import { loadThemeFromPath } from "../../node_modules/@earendil-works/pi-coding-agent/dist/modes/interactive/theme/theme.js";
import { packageRoot } from "../../persistence/resources.ts";

/** One of our themes, for calling a component directly. */
export const loadTheme = (name = "statecraft") =>
  loadThemeFromPath(join(packageRoot, "resources/themes", `${name}.json`), "truecolor");

/** Put this in every text that comes from a user, a model or a file. Its colour is blinking, which no theme uses. */
export const awkward =
  "修复购物车合计 🛒 👩‍👩‍👧 é \x1b[5;31mred\x1b[2J\x1b]0;title\x07\x1b]8;;http://x\x07\x9b1A\x07\b\u202e\ttab\r\nnext " +
  "unbroken".repeat(30);

const STYLE = /\x1b\[(?!5;31m)[\d;]*m|\x1b\]8;;(?:\x07|\x1b\\)/g;
const CONTROL = /[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;

/** Pi turns these into a cursor before a line reaches the terminal. */
const CURSOR_MARKS = [CURSOR_MARKER, ...renderFakeCursor("|").split("|")];
const withoutCursor = (line) => CURSOR_MARKS.reduce((rest, mark) => rest.replaceAll(mark, ""), line);

export interface SweepOptions {
  /** The heights to try. By default 10, 11, 16, 24 and 50 if `render` takes a height; otherwise height is not checked. */
  heights?: number[];
  /** What must be on screen at every size, such as the state and the actions. */
  keeps?: (string | RegExp)[];
}

/** Draws at every width from 20 to 200: nothing may overflow, and no escape but a style may reach the terminal. */
export function sweep(render: (width: number, height: number) => string[], options: SweepOptions = {}) {
  const { heights = render.length > 1 ? [10, 11, 16, 24, 50] : [Number.POSITIVE_INFINITY], keeps = [] } = options;
  for (const height of heights) {
    for (let width = 20; width <= 200; width++) {
      const lines = render(width, height).map(withoutCursor);
      const screen = stripVTControlCharacters(lines.join("\n"));
      const at = `at ${width}×${height}:\n${screen}\n`;
      expect(lines.length, `rows ${at}`).toBeLessThanOrEqual(height);
      const wide = lines.filter((line) => visibleWidth(line) > width);
      expect(wide, `too wide ${at}`).toEqual([]);
      const leaking = lines.filter((line) => CONTROL.test(line.replace(STYLE, "")) || !line.isWellFormed());
      expect(leaking, `escapes ${at}`).toEqual([]);
      for (const kept of keeps) expect(screen, `lost ${at}`).toMatch(kept);
    }
  }
}
