import { execFile } from "node:child_process";
import { devNull } from "node:os";

export type Git = (args: string[], options?: { env?: NodeJS.ProcessEnv; input?: string }) => Promise<string>;

export interface Repository {
  root: string;
  /** Where `cwd` is below the root. */
  prefix: string;
  index: string;
  objects: string;
  /** Runs at the root, and starts no program that a configuration names. */
  git: Git;
}

const INERT = {
  "core.fsmonitor": "false",
  "core.hooksPath": devNull,
  "core.splitIndex": "false",
  "core.safecrlf": "false",
};

function gitIn(folder: string, config: Record<string, string>, signal: AbortSignal): Git {
  // With no protocol allowed, a partial clone cannot start a fetch.
  const base: NodeJS.ProcessEnv = { ...process.env, GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" };
  Object.entries(config).forEach(([key, value], index) => {
    base[`GIT_CONFIG_KEY_${index}`] = key;
    base[`GIT_CONFIG_VALUE_${index}`] = value;
    base.GIT_CONFIG_COUNT = String(index + 1);
  });
  return (args, { env, input } = {}) =>
    new Promise((resolve, reject) => {
      const options = { env: { ...base, ...env }, signal, maxBuffer: 64 << 20, windowsHide: true };
      execFile("git", ["-C", folder, ...args], options, (error, stdout) => (error ? reject(error) : resolve(stdout)))
        .stdin?.on("error", () => {})
        .end(input);
    });
}

/** Rejects outside a work tree, and on a Git older than 2.31, which would ignore our configuration. */
export async function openRepository(cwd: string, signal: AbortSignal): Promise<Repository> {
  const git = gitIn(cwd, INERT, signal);
  const where = ["--show-toplevel", "--show-prefix", "--git-path", "index", "--git-path", "objects"];
  const [paths, keys] = await Promise.all([
    git(["rev-parse", "--path-format=absolute", ...where]),
    git(["config", "--list", "--name-only", "-z"]),
  ]);
  const [root = "", prefix = "", index = "", objects = ""] = paths.split("\n");
  if (root.startsWith("--")) throw new Error("Git 2.31 or later is needed.");
  const config: Record<string, string> = { ...INERT };
  for (const key of keys.split("\0")) {
    if (/^filter\..+\.(clean|smudge|process|required)$/.test(key)) config[key] = "";
    if (/^hook\..+\.command$/.test(key)) config[key.replace(/command$/, "enabled")] = "false";
  }
  return { root, prefix, index, objects, git: gitIn(root, config, signal) };
}
