// The files that a check may run, and the list of those that it does.

import { type JsonObject, parseObject } from "../../../machines/rules/json.ts";
import { resolvePath } from "../../guard/rules/paths.ts";

/** Paths are absolute, as `resolvePath` spells them. */
export interface Disk {
  /** Null unless it is a text file of a readable size. */
  read(path: string): string | null;
  /** The names in a folder. */
  list(folder: string): string[];
}

export interface ScriptText {
  name: string;
  /** Relative to where the check starts. */
  path: string;
  /** All that decides what it does. */
  text: string;
}

const MAX_GLOB_DEPTH = 5;

export const parentOf = (path: string): string => resolvePath(path, "..");

export function matchesGlob(glob: string, text: string, star = "[^/]*"): boolean {
  const parts = glob.split(/(\*+)/);
  // Each star multiplies the work of a failing match.
  if (parts.length > 9) return false;
  const source = parts.map((part) => (part === "*" ? star : part[0] === "*" ? ".*" : part.replace(/\W/g, "\\$&")));
  return new RegExp(`^${source.join("")}$`).test(text);
}

export class Project {
  readonly disk: Disk;
  readonly root: string;
  readonly home: string;
  readonly scripts = new Map<string, ScriptText>();
  /** The files and folders that the check is seen to write. */
  readonly outputs = new Set<string>();
  readonly #visited = new Set<string>();
  readonly #objects = new Map<string, JsonObject>();

  constructor(disk: Disk, root: string, home: string) {
    this.disk = disk;
    this.root = root;
    this.home = home;
  }

  /** Empty for a missing or broken file. Kept, since each package of a workspace asks about all the others. */
  readObject(file: string): JsonObject {
    const object = this.#objects.get(file) ?? parseObject(this.disk.read(file) ?? "") ?? {};
    this.#objects.set(file, object);
    return object;
  }

  isFirstVisit(...key: string[]): boolean {
    const joined = key.join("\0");
    if (this.#visited.has(joined)) return false;
    this.#visited.add(joined);
    return true;
  }

  /** `part` says which part of the file runs, if not all of it. */
  record(file: string, text: string, part?: string): void {
    const path = this.relative(file);
    const name = part ? `${part} in ${path}` : path;
    this.scripts.set(name, { name, path, text });
  }

  relative(path: string): string {
    const from = this.root.split("/").filter(Boolean);
    const to = path.split("/").filter(Boolean);
    let shared = 0;
    while (shared < from.length && from[shared] === to[shared]) shared++;
    return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
  }

  /** The first of `names` that `folder` has. */
  find(folder: string, names: string[]): string | undefined {
    // By the listing, so that the name has its true case on a disk that ignores case.
    const present = this.disk.list(folder);
    const name = names.find((candidate) => present.includes(candidate));
    return name && resolvePath(folder, name);
  }

  /** As `find`, in `folder` or the nearest one above. */
  findUp(folder: string, names: string[]): string | undefined {
    return this.find(folder, names) ?? (folder === "/" ? undefined : this.findUp(parentOf(folder), names));
  }

  /** The paths that a pattern gives. One with no star gives itself, whether it exists or not. */
  glob(folder: string, pattern: string): string[] {
    if (!pattern.includes("*")) return [resolvePath(folder, pattern)];
    let paths = [pattern.startsWith("/") ? "/" : folder];
    for (const segment of pattern.split("/").filter(Boolean)) {
      paths = paths.flatMap((path) => {
        if (segment === "**") return this.#descendants(path, MAX_GLOB_DEPTH);
        return segment.includes("*") ? this.#children(path, segment) : [resolvePath(path, segment)];
      });
      paths = [...new Set(paths)];
    }
    return paths;
  }

  #children(folder: string, glob: string): string[] {
    const names = this.disk.list(folder).filter((name) => name[0] !== "." && name !== "node_modules");
    return names.filter((name) => matchesGlob(glob, name)).map((name) => resolvePath(folder, name));
  }

  #descendants(folder: string, depth: number): string[] {
    const children = depth > 0 ? this.#children(folder, "*") : [];
    return [folder, ...children.flatMap((child) => this.#descendants(child, depth - 1))];
  }
}
