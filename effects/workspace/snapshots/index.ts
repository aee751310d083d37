// A snapshot is a Git tree in a private store. We list, hash and pack the files ourselves, since Git would run the
// folder's filters and believe its index. Content that a repository already holds is borrowed from it, not copied.

export { type Comparison, compareSnapshots, type FileChange } from "./compare.ts";
export { holdSameFiles } from "./id.ts";
export { isInGit } from "./scope.ts";
export { takeSnapshot } from "./take.ts";
