import { basename } from "node:path";
import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Component, getCapabilities, Image, type TUI, truncateToWidth } from "@earendil-works/pi-tui";
import { type Pixels, renderThumbnail } from "../components/thumbnail.ts";
import { oneLine } from "../text.ts";
import type { PastedImage } from "./images.ts";

const LARGEST = { columns: 48, rows: 8 };
const MOST_CAPTIONS = 3;

interface PreviewSource {
  /** The draft's images, by marker. */
  images(): [string, PastedImage][];
  /** False if the user has turned pictures off in Pi. */
  showsPictures(): boolean;
  modelSeesImages(): boolean;
}

/** Above the editor: the draft's last image, in at most a quarter of the screen, and a caption for each. */
export function imagePreview(tui: TUI, theme: Theme, source: PreviewSource): Component {
  let shown: { image: PastedImage; rows: number; native?: Image; pixels?: Pixels } | undefined;

  function picture(image: PastedImage, width: number, rows: number): readonly string[] {
    if (shown?.image !== image || shown.rows !== rows) {
      shown = { image, rows };
      const loading = shown;
      if (getCapabilities().images) {
        const size = { maxWidthCells: LARGEST.columns, maxHeightCells: rows };
        shown.native = new Image(image.data, image.mimeType, { fallbackColor: (text) => text }, size, image);
      } else {
        const load = async (): Promise<void> => {
          loading.pixels = await (await import("./pixels.ts")).pixelsOf(image, LARGEST.columns, rows * 2);
          tui.requestRender();
        };
        // The caption is preview enough for an image that cannot be drawn.
        load().catch(() => {});
      }
    }
    if (!shown.pixels) return shown.native?.render(width) ?? [];
    return renderThumbnail(shown.pixels, width - 2, rows, theme.getColorMode()).map((line) => ` ${line}`);
  }

  function caption([marker, { path, widthPx, heightPx }]: [string, PastedImage]): string {
    const name = oneLine(basename(path)).replace(/^pi-clipboard-.*/, "from the clipboard");
    return `${theme.fg("accent", marker)} ${theme.fg("muted", `${widthPx}×${heightPx} · ${name}`)}`;
  }

  return {
    render(width) {
      const images = source.images();
      const last = images.at(-1);
      if (!last) return [];
      const tall = tui.terminal.rows >= 16;
      const captions = images.slice(tall ? -MOST_CAPTIONS : -1).map(caption);
      const hidden = images.length - captions.length;
      if (hidden > 0) captions[0] = `${theme.fg("dim", `+${hidden}`)} ${captions[0]}`;
      if (!source.modelSeesImages()) captions.push(theme.fg("warning", "! This model cannot see images"));
      const rows = Math.min(LARGEST.rows, Math.floor(tui.terminal.rows / 4));
      return [
        ...(tall && source.showsPictures() ? picture(last[1], width, rows) : []),
        ...captions.map((line) => truncateToWidth(` ${line}`, width, "…")),
      ];
    },
    invalidate: () => shown?.native?.invalidate(),
  };
}
