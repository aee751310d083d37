import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { resolvePath } from "../guard/rules/paths.ts";
import { type Disk, scriptsRunBy } from "./check-scripts/index.ts";

export interface CheckScript {
  /** As in `the "test" script in packages/api/package.json`, `the test target in Makefile` or `check.sh`. */
  name: string;
  /** Relative to the check's folder. */
  path: string;
  digest: string;
}

const MAX_FILE_BYTES = 2 * 1024 * 1024;
// Counts, not a deadline: the same files must give the same list, or a slow disk would look like a missing script.
const MAX_PATHS = 20_000;
const MAX_CHARACTERS_READ = 100_000_000;

/** The rules spell a Windows drive as `/c/`. */
function nativePath(path: string): string {
  return process.platform === "win32" ? path.replace(/^\/([a-z])(?:\/|$)/, "$1:/") : path;
}

function readText(path: string): string | null {
  const stats = statSync(path);
  // Reading a pipe would wait for ever.
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return null;
  const text = readFileSync(path, "utf8");
  return text.includes("\0") ? null : text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** Asks the disk once for each path, and answers `absent` for one that fails. */
function remembered<T>(load: (path: string) => T, absent: T): (path: string) => T {
  const known = new Map<string, T>();
  return (path) => {
    if (known.has(path) || known.size >= MAX_PATHS) return known.get(path) ?? absent;
    try {
      known.set(path, load(nativePath(path)));
    } catch {
      known.set(path, absent);
    }
    return known.get(path) ?? absent;
  };
}

function boundedDisk(): Disk {
  const read = remembered(readText, null);
  let characters = 0;
  return {
    list: remembered((folder) => readdirSync(folder).sort(), []),
    read(path) {
      if (characters > MAX_CHARACTERS_READ) return null;
      const text = read(path);
      characters += text?.length ?? 0;
      return text;
    },
  };
}

/** The scripts on disk that `command` runs, directly or through each other. Never rejects. */
export async function scriptsOf(command: string, cwd: string): Promise<CheckScript[]> {
  const scripts = scriptsRunBy(command, boundedDisk(), resolvePath("/", resolve(cwd)), resolvePath("/", homedir()));
  return scripts.map(({ name, path, text }) => ({ name, path, digest: hash("sha256", text, "base64url") }));
}
