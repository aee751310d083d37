import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import { compileCached } from "./code-cache.ts";

// Loads what scripts/split-bundle.mjs builds. Pi's Babel never sees it.

type Require = (name: string) => unknown;
type Chunk = (module: { exports: unknown }, require: Require, dirname: string) => void;

/** Evaluates the extension afresh, with the running Pi's own modules in place of a second copy of them. */
export type Bundle = (hostModules: Map<string, unknown>) => unknown;

export function openBundle(folder: string): Bundle {
  const startFile = join(folder, "statecraft.cjs");
  const native = createRequire(startFile);
  const chunks: Record<string, Chunk> = compileCached(startFile).runInThisContext();
  // Read now, though parsed on first use: an update may replace the file while this Pi runs.
  const firstUse = readFileSync(join(folder, "first-use.json"));
  let sources: Record<string, string> | undefined;

  function chunkNamed(name: string): Chunk | undefined {
    if (!name.startsWith("./")) return undefined;
    if (chunks[name]) return chunks[name];
    sources ??= JSON.parse(firstUse.toString());
    const source = sources?.[name];
    if (source) chunks[name] = runInThisContext(source, join(folder, name));
    return chunks[name];
  }

  return (hostModules) => {
    const loaded = new Map(hostModules);
    const load: Require = (name) => {
      if (loaded.has(name)) return loaded.get(name);
      const chunk = chunkNamed(name);
      if (!chunk) return native(name);
      const module = { exports: {} };
      chunk(module, load, folder);
      loaded.set(name, module.exports);
      return module.exports;
    };
    return load("./extension.js");
  };
}
