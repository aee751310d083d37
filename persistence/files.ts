import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../machines/rules/errors.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** UTF-8 without its byte-order mark and with LF line ends. Throws, naming the file, on any other encoding. */
export function decodeText(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** A blank file counts as an empty object. Throws, naming the file, on anything but a JSON object. */
function parseJsonObject(text: string, path: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new Error(`${path} is not valid JSON: ${messageOf(error).replace(/\s+/g, " ")}.`);
  }
  if (!isObject(value)) throw new Error(`${path} must hold a JSON object.`);
  return value;
}

/** For a file that people edit. JSON.parse silently keeps the last of two equal keys, as after pasting an example in. */
export function parseEditedObject(text: string, path: string): JsonObject {
  const json = parseJsonObject(text, path);
  const open: Set<string>[] = [];
  for (const [token, string = "", colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    else if (token === "}") open.pop();
    // Keys such as "//" and "$comment" stand in for comments.
    else if (colon && !/^"[$/_#]/.test(string)) {
      if (open.at(-1)?.has(string)) throw new Error(`${path} has ${string} twice. Merge the two.`);
      open.at(-1)?.add(string);
    }
  }
  return json;
}

/** A missing file counts as an empty object. */
export function readJsonObject(path: string, parse = parseJsonObject): JsonObject {
  try {
    return parse(decodeText(readFileSync(path), path), path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return {};
    throw code ? new Error(`${path} cannot be read: ${messageOf(error)}.`) : error;
  }
}

/** Runs `work` while no other process holds the lock for `path`, which need not exist. */
export async function withFileLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const { default: lockfile } = await import("proper-lockfile");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const release = await lockfile.lock(path, {
    realpath: false,
    retries: { retries: 200, minTimeout: 10, maxTimeout: 200, randomize: true },
    // The default throws from a timer, which would end Pi after a laptop's sleep.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** Reads, changes and atomically replaces a private JSON file. A file that does not parse is left as it is. */
export async function updateJsonObject(path: string, change: (json: JsonObject) => void): Promise<void> {
  await withFileLock(path, () => {
    const json = readJsonObject(path, parseEditedObject);
    change(json);
    replaceFile(path, `${JSON.stringify(json, null, 2)}\n`);
  });
}

// Not the `atomically` package: it installs signal handlers, which would cut Pi's own shutdown short.
function replaceFile(path: string, text: string): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = `${target}.${crypto.randomUUID()}.tmp`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode: 0o600, flush: true });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
