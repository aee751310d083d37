import { constants, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { objectId } from "./pack.ts";

/** Neither follows a link nor waits on a pipe, should one have taken the file's place. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function contentOf(file: string, stats: Stats): Buffer | undefined {
  try {
    // Node takes numeric flags here, though its types do not say so.
    return stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file, { flag: READ_FLAGS as never });
  } catch {
    return undefined;
  }
}

export function modeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return "120000";
  return stats.mode & 0o100 ? "100755" : "100644";
}

/** Stands for the content of a file that is not read, and changes whenever the file is written. */
export function standInId(format: string, { size, mtimeMs, ctimeMs }: Stats): string {
  return objectId(format, "blob", Buffer.from(`\0unread ${size} ${mtimeMs} ${ctimeMs}`));
}
