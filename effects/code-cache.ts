import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

// Node's compile cache holds a file as it was before it ran, so every function is compiled again when first called.
// This one is taken after the start, with the functions that the start called.

const CHECKSUM_BYTES = 4;
/** Late enough for the start to be over, and before V8 drops the code of functions that ran only once. */
const SAVE_AFTER_MS = 3000;

/** V8 checks only the source's length, and would crash on damaged code. */
function checksumOf(source: Buffer, code: Buffer): number {
  return crc32(code, crc32(source));
}

function readCode(cacheFile: string, source: Buffer): Buffer | undefined {
  try {
    const saved = readFileSync(cacheFile);
    const code = saved.subarray(CHECKSUM_BYTES);
    return saved.readUInt32BE() === checksumOf(source, code) ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveCode(cacheFile: string, source: Buffer, code: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(checksumOf(source, code));
  const draft = `${cacheFile}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([checksum, code]), { flag: "wx", mode: 0o600 });
    try {
      renameSync(draft, cacheFile);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // Without the cache the next start is only slower.
  }
}

function onceAfterStart(action: () => void): void {
  const run = (): void => {
    clearTimeout(timer);
    process.off("exit", run);
    action();
  };
  const timer = setTimeout(run, SAVE_AFTER_MS).unref();
  process.on("exit", run);
}

/** Compiles a file. Its code is kept in the folder of Node's compile cache, and not at all where that is off. */
export function compileCached(filename: string): Script {
  const source = readFileSync(filename);
  // Pi's standalone binary runs on Bun, which may lack this function.
  const folder = Module.getCompileCacheDir?.();
  if (!folder) return new Script(source.toString(), { filename });

  const cacheFile = join(folder, `statecraft-${crc32(filename).toString(16)}`);
  const cachedData = readCode(cacheFile, source);
  const script = new Script(source.toString(), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    onceAfterStart(() => saveCode(cacheFile, source, script.createCachedData()));
  }
  return script;
}
