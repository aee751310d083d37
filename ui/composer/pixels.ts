import { inflateSync } from "node:zlib";
import { convertToPng, resizeImage } from "@earendil-works/pi-coding-agent";
import type { Pixels } from "../components/thumbnail.ts";
import type { PastedImage } from "./images.ts";

/** What each PNG row filter predicts a byte to be, from its neighbours to the left, above, and above left. */
const FILTERS: ((left: number, up: number, corner: number) => number)[] = [
  () => 0,
  (left) => left,
  (_left, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const distance = (value: number): number => Math.abs(left + up - corner - value);
    return [left, up, corner].reduce((best, value) => (distance(value) < distance(best) ? value : best));
  },
];

/** Pi scales any image but hands back only files, so this reads the one kind it writes: plain 8-bit RGBA PNG. */
function decode(png: Buffer): Pixels | undefined {
  if (png.toString("hex", 24, 29) !== "0806000000") return undefined;
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const chunks: Buffer[] = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString("latin1", at + 4, at + 8) === "IDAT")
      chunks.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const filtered = inflateSync(Buffer.concat(chunks));
  const stride = width * 4;
  const rgba = new Uint8Array(stride * height);
  const byte = (x: number, y: number): number => (x < 0 ? 0 : (rgba[y * stride + x] ?? 0));
  for (let y = 0; y < height; y++) {
    const [filter = 0, ...row] = filtered.subarray(y * (stride + 1), (y + 1) * (stride + 1));
    for (const [x, value] of row.entries()) {
      rgba[y * stride + x] = value + (FILTERS[filter]?.(byte(x - 4, y), byte(x, y - 1), byte(x - 4, y - 1)) ?? 0);
    }
  }
  return { width, height, rgba };
}

export async function pixelsOf(image: PastedImage, maxWidth: number, maxHeight: number): Promise<Pixels | undefined> {
  const small = await resizeImage(Buffer.from(image.data, "base64"), image.mimeType, { maxWidth, maxHeight });
  const png = small && (await convertToPng(small.data, small.mimeType));
  return png ? decode(Buffer.from(png.data, "base64")) : undefined;
}
