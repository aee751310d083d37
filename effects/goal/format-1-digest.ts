import { hash } from "node:crypto";
import { resolve } from "node:path";
import { isObject, readJsonObject } from "../../persistence/files.ts";
import { digestOfFile, resolvePath } from "./file-proof.ts";

// A goal saved in format 1 knows its check's scripts only by this one digest, so the way it is made must never change.

/** The package scripts that `command` runs, with those that they run in turn. */
function packageScripts(cwd: string, command: string): string[] {
  let scripts: unknown;
  try {
    scripts = readJsonObject(resolve(cwd, "package.json")).scripts;
  } catch {
    return [];
  }
  const texts = new Set([command]);
  for (const text of texts) {
    for (const [, name] of text.matchAll(/\b(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?(?:-\S+ )*([\w:.-]+)/g)) {
      for (const hook of ["pre", "", "post"]) if (isObject(scripts)) texts.add(String(scripts[hook + name] ?? ""));
    }
  }
  return [...texts];
}

async function scriptsIn(cwd: string, command: string): Promise<unknown> {
  const commands = [command, ...packageScripts(cwd, command)];
  const started = /(?:^|[;&|]\s*)(?:(?:node|tsx|bash|sh|zsh|python3?|ruby|perl)\s+(?:-\S+\s+)*)?["']?([\w./-]+)/g;
  const programs = commands.flatMap((text) => [...text.matchAll(started)].map(([, program = ""]) => program));
  const files = programs.map((program) => resolvePath(cwd, program === "make" ? "Makefile" : program));
  return [commands, await Promise.all(files.map(digestOfFile))];
}

/** As in `cd web && npm test`, `npm --prefix web test` and `make -C web`. */
const FOLDER = /(?:\bcd|\s(?:--prefix|--cwd|--dir|-C))[ =]["']?([\w./~-]+)["']?/g;

/** Changes when the check itself does: its package scripts, its Makefile, or a script that it starts. */
export async function format1DigestOf(cwd: string, command: string): Promise<string> {
  const folders = [cwd, ...[...command.matchAll(FOLDER)].map(([, folder = ""]) => resolvePath(cwd, folder))];
  const scripts = await Promise.all(folders.map((folder) => scriptsIn(folder, command.replace(FOLDER, ""))));
  return hash("sha256", JSON.stringify(scripts), "base64url");
}
