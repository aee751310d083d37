import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../persistence/resources.ts";

/** Copies what a clone would hold if everything were committed now: no dependencies and no build. */
export function copyWorkingTree(folder: string): void {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = execFileSync("git", listing, { cwd: packageRoot, encoding: "utf8" }).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(packageRoot, name)))) {
    cpSync(join(packageRoot, file), join(folder, file));
  }
}
