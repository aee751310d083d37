import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import { getImageDimensions, type ImageDimensions } from "@earendil-works/pi-tui";

export interface PastedImage extends ImageDimensions {
  path: string;
  mimeType: string;
  /** Base64, read at the paste: a dragged screenshot's file is soon gone. */
  data: string;
}

/** By marker, as in `[image1]`. */
export type Images = Map<string, PastedImage>;

export const IMAGE_MARKER = /\[image(\d+)\]/g;
const EXTENSION = /\.(png|jpe?g|gif|webp)$/i;
const LARGEST_BYTES = 32 * 1024 * 1024;
/** A path as terminals drop it: quoted, or with its spaces escaped. The narrow one in a Mac screenshot's name is not. */
const WORD = /'[^']*'|"[^"]*"|(?:\\.|[^ \t\r\n])+/g;

function readImage(word: string): PastedImage | undefined {
  const bare = /^(['"])(.*)\1$/.exec(word)?.[2] ?? (process.platform === "win32" ? word : word.replace(/\\(.)/g, "$1"));
  const extension = EXTENSION.exec(bare)?.[1]?.toLowerCase();
  if (!extension) return undefined;
  try {
    const path = bare.startsWith("file://") ? fileURLToPath(bare) : bare.replace(/^~(?=\/)/, homedir);
    const file = isAbsolute(path) ? statSync(path) : undefined;
    if (!file?.isFile() || file.size > LARGEST_BYTES) return undefined;
    const [data, mimeType] = [readFileSync(path, "base64"), `image/${extension.replace("jpg", "jpeg")}`];
    const size = getImageDimensions(data, mimeType);
    return size ? { ...size, path, mimeType, data } : undefined;
  } catch {
    // What names no readable file is ordinary text.
    return undefined;
  }
}

/** The images of a paste that holds nothing but their full paths. */
export function readImages(pasted: string): PastedImage[] {
  const text = pasted.trim();
  if (!EXTENSION.test(text.replace(/['"]$/, ""))) return [];
  for (const words of [text.split(/[\r\n]+/), text.match(WORD) ?? []]) {
    const images = words.map(readImage);
    if (images.every((image) => image !== undefined)) return images;
  }
  return [];
}

/** The images whose markers are in `text`, in its order. */
export function imagesIn(text: string, images: Images): [marker: string, image: PastedImage][] {
  return [...new Set(text.match(IMAGE_MARKER))].flatMap((marker) => {
    const image = images.get(marker);
    return image ? [[marker, image]] : [];
  });
}
