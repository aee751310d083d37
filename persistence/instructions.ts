import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { readRegularFile } from "./regular-file.ts";
import { packageRoot } from "./resources.ts";

// Each reader gives "" for a missing or blank file, and throws, naming the file, on a bad one.

const LAYER = { maxBytes: 16_384, hardLinks: true };
const LOCAL_BYTES = 32 * 1024;
const STARTER = "<!-- Write your instructions for every project below. This line is not sent to the model. -->";

export function readPolicy(): string {
  return readRegularFile(join(packageRoot, "resources/texts/operating-policy.md"), LAYER)?.text.trim() ?? "";
}

export function userPromptPath(): string {
  return join(getAgentDir(), "statecraft", "system-prompt.md");
}

export function readUserPrompt(): string {
  return readRegularFile(userPromptPath(), LAYER)?.text.replace(STARTER, "").trim() ?? "";
}

/** Refuses if anything has the name, even a dangling link. */
export function createUserPrompt(): void {
  const path = userPromptPath();
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, `${STARTER}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new Error(`${path} already exists, and was left as it is.`);
  }
}

/** `AGENTS.local.md`, or the file that its single `@path` line names. */
export function readLocalInstructions(cwd: string): { text: string; cut: boolean } {
  const file = readRegularFile(join(cwd, "AGENTS.local.md"), { maxBytes: LOCAL_BYTES, cut: true });
  const text = file?.text.trim() ?? "";
  const target = /^@(.+)$/.exec(text)?.[1]?.trim();
  return target ? { text: readImport(cwd, target), cut: false } : { text, cut: file?.cut ?? false };
}

function readImport(cwd: string, target: string): string {
  const path = /^~[/\\]/.test(target) ? join(homedir(), target.slice(2)) : resolve(cwd, target);
  // A clone can bring this file along, and the agent folder also holds auth.json and every session.
  if (!/\.(md|markdown|txt)$/i.test(path)) throw new Error(`It imports ${path}, which is not a .md or .txt file.`);
  if (!existsSync(path)) throw new Error(`It imports ${path}, which does not exist.`);
  if (!realpathSync(path).startsWith(realpathSync(getAgentDir()) + sep)) {
    throw new Error(`It imports ${path}, which is outside ${getAgentDir()}.`);
  }
  return readRegularFile(path, { maxBytes: LOCAL_BYTES })?.text.trim() ?? "";
}
