import { execFile } from "node:child_process";
import { devNull } from "node:os";

export interface GitOptions {
  signal: AbortSignal;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Git is stopped, and the call rejects, once it has printed more. */
  mostBytes?: number;
}

type Git = (args: string[], options?: Omit<GitOptions, "signal">) => Promise<string>;

export interface Repository {
  root: string;
  /** Where `cwd` is below the root. */
  prefix: string;
  index: string;
  objects: string;
  /** The hash that names its objects. */
  format: string;
  /** `runGit` at the root. */
  git: Git;
}

const INERT = ["core.fsmonitor=false", `core.hooksPath=${devNull}`].flatMap((setting) => ["-c", setting]);
/** Set when Pi is started from a Git hook, these would point every call at that one repository. */
const LOCATION = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$/;

/**
 * Starts no hook, file monitor or fetch. Filters are still on, so in a user's repository run only commands that read
 * no file's content: not `status`, `add` or `ls-files --modified`.
 */
export function runGit(folder: string, args: string[], options: GitOptions): Promise<Buffer> {
  const { signal, input, mostBytes = 256 << 20 } = options;
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATION.test(name)));
  // With no protocol allowed, a partial clone cannot start a fetch.
  const env = { ...inherited, GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0", ...options.env };
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    execFile(
      "git",
      ["-C", folder, ...INERT, ...args],
      { env, signal, encoding: "buffer", maxBuffer: mostBytes, windowsHide: true },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    )
      .stdin?.on("error", () => {})
      .end(input);
  });
}

/** What a command printed with `-z`. */
export function records(output: Buffer): string[] {
  return output.toString().split("\0").filter(Boolean);
}

/** Rejects outside a work tree, and on a Git older than 2.31. */
export async function openRepository(cwd: string, signal: AbortSignal): Promise<Repository> {
  const paths = ["--show-toplevel", "--show-prefix", "--git-path", "index", "--git-path", "objects"];
  const answer = await runGit(cwd, ["rev-parse", "--path-format=absolute", ...paths, "--show-object-format"], {
    signal,
  });
  const [root = "", prefix = "", index = "", objects = "", format = ""] = answer.toString().split("\n");
  if (root.startsWith("--")) throw new Error("Git 2.31 or later is needed.");
  const git: Git = async (args, options) => String(await runGit(root, args, { ...options, signal }));
  return { root, prefix, index, objects, format, git };
}
