import { parse } from "unbash";

/** Ends the script with the status of the statement before, unless that is 0. */
const STOP_IF_FAILED = "(exit $?) || exit; ";

/**
 * A check as a script that fails with its first failing statement, or with any part of a pipeline. Not `set -e`,
 * which lets `a && b` fail unnoticed, and would end `a; code=$?; tidy; exit $code` before it has tidied up.
 */
export function strictScript(check: string): string {
  const starts = parse(check)
    .commands.slice(1)
    .filter(({ pos, end }) => !check.slice(pos, end).includes("$?"))
    .map(({ pos }) => pos);
  const pieces = [0, ...starts].map((start, index) => check.slice(start, starts[index]));
  return `set -o pipefail\n${pieces.join(STOP_IF_FAILED)}`;
}
