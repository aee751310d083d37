import { devNull } from "node:os";
import { join } from "node:path";
import { type Repository, records, runGit } from "../git.ts";
import { statOf } from "./disk.ts";
import { LEFT_OUT_NAMES, leftOutFolders } from "./left-out.ts";
import { keepWithin, MOST_REPOSITORIES, MOST_UNTRACKED_FILES } from "./limits.ts";
import type { Pace } from "./pace.ts";
import { anyFolder, parentOf, prefixOf } from "./prefixes.ts";
import { repositoryAt, type Scope } from "./scope.ts";
import { emptyRepository } from "./store.ts";
import type { Indexes, Seen } from "./tracked.ts";
import { repositoriesIn, walk } from "./walk.ts";

export interface Listing {
  /** By path from the root, each with its entry in an index if it is tracked. A listed file may not exist. */
  files: Map<string, Seen | undefined>;
  lenders: string[];
  nested: string[];
}

interface Sources {
  cwd: string;
  format: string;
  indexes: Indexes;
  pace: Pace;
}

const MOST_LISTING_BYTES = 32 << 20;
const UNTRACKED = ["ls-files", "-z", "--others", "--exclude-standard"];
/** Spares Git the walk through these. */
const EXCLUDES = [...LEFT_OUT_NAMES].map((name) => `--exclude=${name}/`);

/** The files in scope, through every submodule and nested repository. */
export async function listFiles(scope: Scope, { cwd, format, indexes, pace }: Sources): Promise<Listing> {
  const { signal } = pace;
  const isLeftOut = leftOutFolders(cwd);
  const listing: Listing = { files: new Map(), lenders: [], nested: [] };
  let untrackedCount = 0;

  /** A path that ends in a slash is a repository. */
  async function untrackedIn(top: string, repository?: Repository): Promise<string[]> {
    const walked = repository ? undefined : await walk(top, isLeftOut, pace);
    if (walked) return walked;
    const where = repository
      ? []
      : [`--git-dir=${emptyRepository(cwd, format)}`, "--work-tree=.", "-c", `core.excludesFile=${devNull}`];
    const list = (...more: string[]): Promise<string[]> =>
      runGit(top, [...where, ...UNTRACKED, ...EXCLUDES, ...more], { signal, mostBytes: MOST_LISTING_BYTES }).then(
        records,
      );
    const [untracked, ignored] = await Promise.all([list(), list("--ignored", "--directory")]);
    const ignoredFolders = ignored.filter((path) => path.endsWith("/"));
    const isInLeftOut = anyFolder((path) => isLeftOut(join(top, path)));
    return [...untracked, ...repositoriesIn(top, ignoredFolders, isLeftOut)].filter(
      (path) => !isInLeftOut(path.endsWith("/") ? path : parentOf(path)),
    );
  }

  // Grows while it is walked.
  const prefixes = new Set(scope.isCwdIgnored ? ["", prefixOf(scope.root, cwd)] : [""]);
  for (const prefix of prefixes) {
    keepWithin(MOST_REPOSITORIES, prefixes.size);
    const top = join(scope.root, prefix.slice(0, -1));
    if (!statOf(top)?.isDirectory()) continue;
    const repository = prefix === "" ? scope.repository : await repositoryAt(top, signal);
    const [tracked, untracked] = await Promise.all([
      repository && indexes.tracked(repository, pace),
      untrackedIn(top, repository),
    ]);
    untrackedCount += untracked.length;
    keepWithin(MOST_UNTRACKED_FILES, untrackedCount);

    if (prefix !== "") listing.nested.push(prefix);
    const canLend = repository?.format === format;
    if (canLend) listing.lenders.push(repository.objects);
    for (const [path, entry] of tracked?.files ?? []) listing.files.set(prefix + path, canLend ? entry : undefined);
    for (const path of tracked?.submodules ?? []) prefixes.add(`${prefix}${path}/`);
    for (const path of untracked) {
      if (path.endsWith("/")) prefixes.add(prefix + path);
      else if (!listing.files.has(prefix + path)) listing.files.set(prefix + path, undefined);
    }
  }
  return listing;
}
