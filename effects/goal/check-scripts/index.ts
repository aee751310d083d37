// Finds the project's own scripts that a check runs, and those that they run in turn.

import { type Disk, Project, type ScriptText } from "./project.ts";
import { Shell } from "./shell.ts";

export type { Disk } from "./project.ts";

/** `cwd` and `home` are absolute, as `resolvePath` spells them. */
export function scriptsRunBy(command: string, disk: Disk, cwd: string, home: string): ScriptText[] {
  const project = new Project(disk, cwd, home);
  try {
    new Shell(project).run(command);
  } catch {
    // Nesting too deep for the stack. What was found until then still holds.
  }
  return [...project.scripts.values()];
}
