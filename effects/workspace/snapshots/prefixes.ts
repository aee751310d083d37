import { join, relative, sep } from "node:path";

// A prefix is a folder's path as the paths of its files begin: with forward slashes, and ending in one unless empty.

export const isWithin = (folder: string, path: string): boolean => join(path, sep).startsWith(join(folder, sep));

export function prefixOf(root: string, folder: string): string {
  const path = relative(root, folder);
  return path && `${path.replaceAll(sep, "/")}/`;
}

/** The prefix of the folder that holds a file or a folder. */
export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);

/** Returns a check of whether `test` holds for a prefix's folder or one above it. Each folder is tested once. */
export function anyFolder(test: (path: string) => boolean): (prefix: string) => boolean {
  const answers = new Map([["", false]]);
  return function holds(prefix): boolean {
    let answer = answers.get(prefix);
    if (answer === undefined) {
      answer = holds(parentOf(prefix)) || test(prefix.slice(0, -1));
      answers.set(prefix, answer);
    }
    return answer;
  };
}
