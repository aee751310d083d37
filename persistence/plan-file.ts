import { linkSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { planPath } from "../machines/rules/plan-text.ts";
import { insideProject } from "./project-path.ts";

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // If the folder is unusable rather than missing, saving will say so.
    return [];
  }
}

/** The first unused name from now on, relative to the project. */
export function freePlanPath(cwd: string, subject: string): string {
  for (let at = Date.now(); ; at += 1000) {
    const path = planPath(at, subject);
    if (!namesIn(join(cwd, dirname(path))).includes(basename(path))) return path;
  }
}

/** Unlike a bare rename, this never replaces another's file. */
function publish(draft: string, file: string): void {
  try {
    linkSync(draft, file);
  } catch {
    // FAT, Android and many shared folders have no hard links. There an empty file holds the name for an instant.
    writeFileSync(file, "", { flag: "wx" });
    try {
      renameSync(draft, file);
    } catch (error) {
      rmSync(file);
      throw error;
    }
  }
}

/** The file appears whole or not at all. False if the name is taken, even by a link that leads nowhere. */
export function createPlanFile(cwd: string, path: string, content: string): boolean {
  const folder = insideProject(cwd, dirname(path));
  mkdirSync(folder, { recursive: true });
  const draft = join(folder, `.${crypto.randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, { flag: "wx", flush: true });
    publish(draft, join(folder, basename(path)));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}
