import { convertToPng, resizeImage } from "@earendil-works/pi-coding-agent";
import { PNG } from "pngjs";
import type { Pixels } from "../components/thumbnail.ts";
import type { PastedImage } from "./images.ts";

/** Pi scales any image, but hands back only files, so the small one is decoded here. */
export async function pixelsOf(image: PastedImage, maxWidth: number, maxHeight: number): Promise<Pixels | undefined> {
  const small = await resizeImage(Buffer.from(image.data, "base64"), image.mimeType, { maxWidth, maxHeight });
  const png = small && (await convertToPng(small.data, small.mimeType));
  if (!png) return undefined;
  const { width, height, data } = PNG.sync.read(Buffer.from(png.data, "base64"));
  return { width, height, rgba: data };
}
