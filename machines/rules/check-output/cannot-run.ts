import { afterTests } from "./after-tests.ts";
import { failuresIn } from "./runners/index.ts";
import { streamsOf } from "./streams.ts";

/** The shell's codes for a command that is not executable, and for one that is not found. */
const SHELL_CODES = [126, 127];

/** What a launcher says when there is nothing to launch. */
const REFUSALS = [
  /^npm (?:error|ERR!) (?:[Mm]issing script:|enoent .*package\.json|No workspaces found)/,
  /^(?:Error:)?\W*ERR_PNPM_(?:NO_SCRIPT|NO_IMPORTER_MANIFEST_FOUND|NO_PKG_MANIFEST|RECURSIVE_RUN_NO_SCRIPT)\b/,
  /^\W*(?:ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\W+|× )Command ".*" not found/,
  /^error (?:Command ".*" not found|Couldn't find a package\.json)/, // yarn 1
  /^Usage Error: (?:Couldn't find a script named|No project found)/, // later yarn
  /^error: (?:Script not found|Module not found) "|^note: a package\.json script ".*" was not found/, // bun
  // With ", needed by", the target exists and a file that it needs does not, which may be the work to do.
  /^g?make(?:\[\d+\])?: \*\*\* (?:No rule to make target [`'][^']*'\.|No targets specified and no makefile)/,
  /^\S*sh: (?:0: )?(?:cannot open|[Cc]an't open) /,
  // A module that the entry file requires would be named in the stack.
  /^ {2}requireStack: \[\]$/,
  /^Could not find '.*'$/, // node --test
  /^\S*python[\d.]*(?:\.exe)?: (?:can't open file |No module named )/i,
  /^ERROR: file or directory not found: /, // pytest
  /^error: (?:could not find `Cargo\.toml`|no such command: )/,
  /^go: (?:go\.mod file not found|cannot find main module)|^pattern \S+ directory prefix \S+ does not contain main module/,
];

/** Whether the check itself could not start, as opposed to starting and failing. */
export function cannotRun(exitCode: number, output: string): boolean {
  if (exitCode === 0) return false;
  const streams = streamsOf(output);
  // A failing test may print anything, and Mocha's exit code is its number of failures.
  if (failuresIn(streams).length > 0) return false;
  if (SHELL_CODES.includes(exitCode)) return true;
  return streams.flatMap(afterTests).some((line) => REFUSALS.some((pattern) => pattern.test(line)));
}
