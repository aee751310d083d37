import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { openRepository, type Repository } from "../git.ts";
import { LEFT_OUT_NAMES } from "./left-out.ts";
import { isWithin, prefixOf } from "./prefixes.ts";

export interface Scope {
  /** The folder that the snapshot stands for. */
  root: string;
  /** The repository whose root that is. */
  repository?: Repository;
  /** The repository would list no new file in the working folder, which must be listed on its own. */
  isCwdIgnored: boolean;
}

/** Starts no process, and so does not know whether the repository is sound. */
export function isInGit(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInGit(dirname(folder)));
}

async function repositoryAround(folder: string, signal: AbortSignal): Promise<Repository | undefined> {
  const repository = await openRepository(folder, signal).catch(() => undefined);
  signal.throwIfAborted();
  // A repository's configuration can name any folder as its work tree.
  const isSound = repository && isWithin(repository.root, folder) && existsSync(join(repository.root, ".git"));
  return isSound ? { ...repository, root: join(repository.root) } : undefined;
}

/** Nothing also for a repository that Git refuses, such as another user's: that is listed as a plain folder. */
export async function repositoryAt(folder: string, signal: AbortSignal): Promise<Repository | undefined> {
  const repository = existsSync(join(folder, ".git")) ? await repositoryAround(folder, signal) : undefined;
  return repository?.root === folder ? repository : undefined;
}

async function ignores(repository: Repository, cwd: string): Promise<boolean> {
  const prefix = prefixOf(repository.root, cwd);
  if (prefix === "") return false;
  if (prefix.split("/").some((name) => LEFT_OUT_NAMES.has(name))) return true;
  // Asked of a file inside, since a pattern such as `work/*` does not match the folder.
  return repository.git(["check-ignore", "--quiet", "--no-index", `./${prefix}any-new-file`]).then(
    () => true,
    () => false,
  );
}

/** With an earlier snapshot's root, the scope stays the same though a repository has since come or gone. */
export async function scopeOf(cwd: string, earlierRoot: string | undefined, signal: AbortSignal): Promise<Scope> {
  if (earlierRoot) {
    const repository = await repositoryAt(earlierRoot, signal);
    return { root: earlierRoot, repository, isCwdIgnored: !!repository && (await ignores(repository, cwd)) };
  }
  const alone = { root: cwd, isCwdIgnored: false };
  const repository = isInGit(cwd) ? await repositoryAround(cwd, signal) : undefined;
  if (!repository) return alone;
  const isCwdIgnored = await ignores(repository, cwd);
  if (isCwdIgnored && (await repository.git(["-C", cwd, "ls-files"])) === "") return alone;
  return { root: repository.root, repository, isCwdIgnored };
}
