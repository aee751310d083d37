import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Terms } from "../../machines/goal/context.ts";
import type { Binding } from "../../machines/rules/binding/index.ts";

type FileProof = NonNullable<Terms["file"]>;

export function resolvePath(cwd: string, path: string): string {
  return resolve(cwd, path.replace(/^~(?=[/\\])/, homedir()));
}

/** Null unless `path` is a readable regular file. */
export async function digestOfFile(path: string): Promise<string | null> {
  try {
    if (!(await stat(path)).isFile()) return null;
    const digest = createHash("sha256");
    for await (const chunk of createReadStream(path)) digest.update(chunk);
    return digest.digest("base64url");
  } catch {
    return null;
  }
}

export async function bindFile(named: Binding["file"], cwd: string): Promise<FileProof | null> {
  if (!named) return null;
  const path = resolvePath(cwd, named.path);
  const digest = await digestOfFile(path);
  return digest !== null || (named.mayBeNew && !existsSync(path)) ? { path: named.path, digest } : null;
}

export async function proveFile(
  { path, digest }: FileProof,
  cwd: string,
): Promise<{ passed: boolean; summary: string }> {
  const now = await digestOfFile(resolvePath(cwd, path));
  if (now === null) return { passed: false, summary: `${path} does not exist as a regular file` };
  if (now === digest) return { passed: false, summary: `${path} has not changed` };
  return { passed: true, summary: `${path} was ${digest === null ? "created" : "changed"}` };
}
