import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { glob } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { insideProject } from "../../persistence/project-path.ts";
import type { SettingsStore } from "../../persistence/settings/store.ts";
import { judgeCall } from "../guard/judge.ts";
import { openRepository } from "../workspace/git.ts";

const MAX_BYTES = 1 << 20;

export interface Document {
  /** With links followed. */
  file: string;
  /** Exactly as on disk, with its byte-order mark and line ends. */
  text: string;
  digest: string;
}

export const digestOf = (text: string): string => hash("sha256", text, "base64url");

/** The files that the mode may touch: inside the project, and allowed by the guard without asking. */
export class Project {
  readonly #cwd: string;
  readonly #settings: SettingsStore;

  constructor(cwd: string, settings: SettingsStore) {
    this.#cwd = cwd;
    this.#settings = settings;
  }

  /** Without what Git ignores; outside Git, without hidden files and node_modules. */
  async paths(signal: AbortSignal): Promise<string[]> {
    const cwd = this.#cwd;
    const repository = await openRepository(cwd, signal).catch(() => null);
    if (repository) {
      const listed = await repository.git(["-C", cwd, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
      return [...new Set(listed.split("\0").filter(Boolean))].sort();
    }
    const paths: string[] = [];
    const exclude = ({ name }: { name: string }): boolean => basename(name) === "node_modules";
    for await (const entry of glob("**", { cwd, exclude, withFileTypes: true })) {
      if (signal.aborted) break;
      if (!entry.isDirectory()) paths.push(relative(cwd, join(entry.parentPath, entry.name)));
    }
    return paths.sort();
  }

  allows(tool: "read" | "edit", path: string): boolean {
    const { guard } = this.#settings.current;
    return !guard.enabled || judgeCall(tool, { path: join(this.#cwd, path) }, this.#cwd, guard).verdict === "allow";
  }

  /** For the host's eyes: ask `allows` before any of it reaches the model. Throws unless it is a text file of the project. */
  peek(path: string): Omit<Document, "digest"> {
    const file = insideProject(this.#cwd, path);
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`${path} is not a regular file of at most 1 MB`);
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
    if (text.includes("\0")) throw new Error(`${path} is not text`);
    return { file, text };
  }

  read(path: string): Document {
    if (!this.allows("read", path)) throw new Error(`the guard withholds ${path}`);
    const { file, text } = this.peek(path);
    return { file, text, digest: digestOf(text) };
  }
}
