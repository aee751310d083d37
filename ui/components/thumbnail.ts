import { backgroundAnsi, foregroundAnsi, rgbColor, type TerminalColorMode } from "@earendil-works/pi-tui";

export interface Pixels {
  width: number;
  height: number;
  rgba: Uint8Array;
}

/** A picture in half blocks, two pixels a cell, for a terminal that shows no images. */
export function renderThumbnail(pixels: Pixels, columns: number, rows: number, mode: TerminalColorMode): string[] {
  const scale = Math.max(1, pixels.width / columns, pixels.height / (rows * 2));
  const colourAt = (x: number, y: number) => {
    const at = (Math.floor(y * scale) * pixels.width + Math.floor(x * scale)) * 4;
    const [red = 0, green = 0, blue = 0, alpha = 0] = pixels.rgba.subarray(at, at + 4);
    return alpha < 128 ? undefined : rgbColor(red, green, blue);
  };
  const cell = (x: number, row: number): string => {
    const [upper, lower] = [colourAt(x, row * 2), colourAt(x, row * 2 + 1)];
    if (upper) return `${foregroundAnsi(upper, mode)}${lower ? backgroundAnsi(lower, mode) : ""}▀\x1b[39;49m`;
    return lower ? `${foregroundAnsi(lower, mode)}▄\x1b[39m` : " ";
  };
  const count = (length: number): number[] => [...Array(Math.max(1, Math.round(length / scale))).keys()];
  return count(pixels.height / 2).map((row) =>
    count(pixels.width)
      .map((x) => cell(x, row))
      .join(""),
  );
}
