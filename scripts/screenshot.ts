// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it reads a terminal's escapes
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import { chromium } from "playwright-core";

export interface ScreenshotOptions {
  /** The terminal's own colours; dark by default. Pi follows `COLORFGBG=0;15` into light. */
  appearance?: "dark" | "light";
  /** Shown in the window's bar. */
  title?: string;
  /** The terminal's width; the longest line by default. */
  columns?: number;
}

const TERMINALS = {
  dark: {
    fg: "#e4e1dd",
    bg: "#17181c",
    ansi: ["#33353c", "#f2707e", "#8fcb9b", "#e9c07a", "#82b4e0", "#c3a0e0", "#7cc7c4", "#e4e1dd"],
  },
  light: {
    fg: "#2b2a2e",
    bg: "#fdfcfa",
    ansi: ["#2b2a2e", "#bb2640", "#26733f", "#8a5f00", "#25649f", "#7b4aa8", "#17706e", "#8b8890"],
  },
};
type Terminal = (typeof TERMINALS)["dark"];

/** A font's own leave seams in a picture. */
const HALF_BLOCKS: Record<string, string> = { "▀": "<i></i>", "▄": '<i style="margin-top:10px"></i>' };

interface Pen {
  fg?: string;
  bg?: string;
  /** The SGR attributes in force: 1 bold, 2 faint, 3 italic, 4 underline, 7 inverse, 9 struck. */
  on: Set<number>;
}

function indexed(index: number, { ansi }: Terminal): string | undefined {
  if (index < 16) return index === 8 ? "#7d7f88" : ansi[index % 8];
  const cube = [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6).map((n) => n && 55 + 40 * n);
  return `rgb(${index < 232 ? cube : Array(3).fill(8 + 10 * (index - 232))})`;
}

function applyStyle(pen: Pen, codes: number[], terminal: Terminal): void {
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const slot = code < 40 || (code >= 90 && code < 100) ? "fg" : "bg";
    if (code === 0) Object.assign(pen, { fg: undefined, bg: undefined, on: new Set() });
    else if (code < 10) pen.on.add(code);
    else if (code < 30) for (const off of code === 22 ? [1, 2] : [code - 20]) pen.on.delete(off);
    else if (code % 10 === 9) pen[slot] = undefined;
    else if (code % 10 !== 8) pen[slot] = indexed((code % 10) + (code >= 90 ? 8 : 0), terminal);
    else pen[slot] = codes.shift() === 2 ? `rgb(${codes.splice(0, 3)})` : indexed(codes.shift() ?? 0, terminal);
  }
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Each character gets a box of its own cells, so that fallback fonts cannot shift the columns. */
function cells(text: string, { on, ...pen }: Pen, terminal: Terminal): string {
  const [fg, bg] = on.has(7) ? [pen.bg ?? terminal.bg, pen.fg ?? terminal.fg] : [pen.fg ?? terminal.fg, pen.bg];
  const style = [
    `color:${on.has(2) ? `color-mix(in srgb,${fg} 60%,transparent)` : fg}`,
    bg && `background:${bg}`,
    on.has(1) && "font-weight:bold",
    on.has(3) && "font-style:italic",
    on.has(4) && "text-decoration:underline",
    on.has(9) && "text-decoration:line-through",
  ].filter(Boolean);
  const cell = ({ segment }: Intl.SegmentData): string => {
    // Box drawing is stretched to meet the rows above and below.
    const glyph = HALF_BLOCKS[segment] ?? (/[\u2500-\u259f]/.test(segment) ? `<b>${segment}</b>` : escapeHtml(segment));
    return `<span style="width:${visibleWidth(segment) * 9}px;${style.join(";")}">${glyph}</span>`;
  };
  return [...new Intl.Segmenter().segment(text)].map(cell).join("");
}

function page(capture: string, { appearance = "dark", title = "", columns }: ScreenshotOptions): string {
  const terminal = TERMINALS[appearance];
  const lines = capture.replace(/\x1b\].*?(?:\x07|\x1b\\)|\n$/g, "").split("\n");
  const width = columns ?? Math.max(...lines.map(visibleWidth));
  const pen: Pen = { on: new Set() };
  const rows = lines.map((line) => {
    const parts = line.split(/\x1b\[([\d;:]*)m/).map((part, index) => {
      if (index % 2 === 0) return cells(part, pen, terminal);
      applyStyle(
        pen,
        part.split(";").map((code) => Number.parseInt(code, 10) || 0),
        terminal,
      );
      return "";
    });
    return `<div>${parts.join("")}</div>`;
  });
  return `<!doctype html><meta charset="utf-8"><style>
    body { margin: 0; padding: 24px 28px 34px; width: max-content; }
    main { background: ${terminal.bg}; border-radius: 11px; box-shadow: 0 0 0 1px #8884, 0 8px 22px #0004; }
    header { position: relative; font: 13px/38px sans-serif; height: 38px; text-align: center; color: #8b8890; }
    header::before { content: ""; position: absolute; left: 16px; top: 13px; width: 12px; height: 12px;
      border-radius: 50%; background: #ff5f57; box-shadow: 20px 0 #febc2e, 40px 0 #28c840; }
    section { width: ${width * 9}px; padding: 2px 16px 16px; font: 15px/20px "DejaVu Sans Mono", Menlo, Consolas, monospace; }
    div { display: flex; height: 20px; }
    span { flex: none; white-space: pre; text-align: center; }
    i { display: block; height: 10px; background: currentColor; }
    b { display: block; font-weight: inherit; transform: scaleY(1.13); }
  </style><main><header>${escapeHtml(title)}</header><section>${rows.join("")}</section></main>`;
}

/** Draws the output of `tmux capture-pane -p -e -N` as a terminal window, in a PNG at `path`. */
export async function screenshot(capture: string, path: string, options: ScreenshotOptions = {}): Promise<void> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("Screenshots need `chromium` on PATH.");
  const browser = await chromium.launch({ executablePath });
  try {
    const tab = await browser.newPage({ deviceScaleFactor: 2, offline: true });
    await tab.setContent(page(capture, options));
    await tab.locator("body").screenshot({ path, omitBackground: true });
  } finally {
    await browser.close();
  }
}
