import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OLDEST_PI } from "../effects/start.ts";
import manifest from "../package.json" with { type: "json" };
import { copyWorkingTree } from "./working-copy.ts";

// Runs `npm test`, with any arguments given, in a temporary copy that has the oldest Pi we support.

const folder = mkdtempSync(join(tmpdir(), "statecraft-oldest-"));
const npm = (...args: string[]): boolean => spawnSync("npm", args, { cwd: folder, stdio: "inherit" }).status === 0;
const pi = Object.keys(manifest.devDependencies)
  .filter((name) => name.startsWith("@earendil-works/"))
  .map((name) => `${name}@${OLDEST_PI}`);

// Ctrl+C then ends only npm, and the copy is still removed.
process.on("SIGINT", () => {});
try {
  copyWorkingTree(folder);
  console.log(`Testing on Pi ${OLDEST_PI} in ${folder}`);
  const passed =
    npm("install", "--save-dev", "--save-exact", "--no-audit", "--no-fund", ...pi) &&
    npm("test", "--", ...process.argv.slice(2));
  process.exitCode = passed ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
