import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { packageRoot } from "../persistence/resources.ts";

/** The manifest loads our skills whether or not we run, and a package that is switched off must cost no tokens. */
export function hideSkills(pi: ExtensionAPI): void {
  pi.on("before_agent_start", ({ systemPromptOptions: options }) => {
    options.skills = options.skills.filter(({ filePath }) => !filePath.startsWith(join(packageRoot, "resources")));
  });
}
