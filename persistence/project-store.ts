import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";

/** Where a project's private file lives: outside the repository, so that a clone can neither read nor plant it. */
export function projectFile(cwd: string, name: string): string {
  const project = createHash("sha256").update(realpathSync(cwd)).digest("hex").slice(0, 24);
  return join(getAgentDir(), "statecraft", "projects", project, name);
}
