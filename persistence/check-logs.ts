import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { projectFile } from "./project-store.ts";

const KEPT_LOGS = 100;

/** Saves a check's whole output in a private file, and gives its path. A project's oldest logs make room. */
export async function saveCheckLog(cwd: string, output: string): Promise<string> {
  const folder = projectFile(cwd, "logs");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${Date.now().toString(36)}${crypto.randomUUID().slice(0, 4)}.log`);
  await writeFile(path, output, { mode: 0o600 });
  const oldest = (await readdir(folder)).sort().slice(0, -KEPT_LOGS);
  await Promise.all(oldest.map((name) => rm(join(folder, name), { force: true })));
  return path;
}
