import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { isWithin } from "./prefixes.ts";

/** Folders of dependencies, caches and version control. */
export const LEFT_OUT_NAMES: ReadonlySet<string> = new Set([
  ...[".git", ".hg", ".jj", ".svn", ".idea", ".cache", ".gradle", ".terraform", ".dart_tool", ".stack-work"],
  ...["node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache"],
  ...[".nyc_output", ".venv", ".tox", ".nox", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"],
  ".hypothesis",
]);
/** A virtualenv, a Conda environment or a cache, whatever its name. */
const MARKERS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const BUILDS_INTO_TARGET = ["Cargo.toml", "pom.xml", "build.sbt"];

/** Returns the test for a folder whose untracked files are no part of the work. Never one that holds `cwd`. */
export function leftOutFolders(cwd: string): (folder: string) => boolean {
  const agentDir = realpathSync(getAgentDir());
  const ownFolders = [agentDir, join(agentDir, "statecraft"), join(agentDir, "sessions")];
  return (folder) => {
    const name = basename(folder);
    const isKnown =
      LEFT_OUT_NAMES.has(name) ||
      ownFolders.includes(folder) ||
      MARKERS.some((marker) => existsSync(`${folder}/${marker}`)) ||
      (name === "target" && BUILDS_INTO_TARGET.some((file) => existsSync(join(dirname(folder), file))));
    return isKnown && !isWithin(folder, cwd);
  };
}
