import { closeSync, constants, fstatSync, lstatSync, openSync, readSync } from "node:fs";
import { messageOf } from "../machines/rules/errors.ts";
import { decodeText } from "./files.ts";

interface Limits {
  maxBytes: number;
  /** A longer file is cut between characters instead of refused. */
  cut?: boolean;
  /** In a project, a second name could be a file from anywhere on the disk. */
  hardLinks?: boolean;
}

/** The text of a file that runs commands or instructs the model, or null if it is missing. Throws, naming the file. */
export function readRegularFile(path: string, limits: Limits): { text: string; cut: boolean } | null {
  let bytes: Buffer;
  try {
    bytes = readStart(path, limits);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return null;
    throw new Error(`${path} ${code ? "cannot be read: " : ""}${messageOf(error)}.`);
  }
  const cut = bytes.length > limits.maxBytes;
  if (cut && !limits.cut) throw new Error(`${path} is larger than ${limits.maxBytes} bytes.`);
  const isContinuation = (byte: number): boolean => byte >> 6 === 0b10;
  const end = cut ? bytes.findLastIndex((byte) => !isContinuation(byte)) : bytes.length;
  const text = decodeText(bytes.subarray(0, end), path);
  if (text.includes("\0")) throw new Error(`${path} holds a NUL character. Save it as UTF-8 text.`);
  const lines = text.split("\n").map((line) => line.trimEnd());
  return { text: lines.join("\n"), cut };
}

/** Reads one byte past the limit, to show whether there is more. */
function readStart(path: string, { maxBytes, hardLinks }: Limits): Buffer {
  const named = lstatSync(path);
  if (named.isSymbolicLink()) throw new Error("is a symbolic link, and must be a regular file");
  if (!named.isFile()) throw new Error("is not a regular file");
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const opened = fstatSync(file);
    if (opened.ino !== named.ino || opened.dev !== named.dev) throw new Error("was replaced while it was being read");
    if (opened.nlink > 1 && !hardLinks) throw new Error("has a second hard link, and must have only one");
    const bytes = Buffer.alloc(maxBytes + 1);
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
