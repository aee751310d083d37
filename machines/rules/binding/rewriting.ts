// Commands that rewrite what they would check: snapshots, golden files or the sources. They pass whatever the work.
import { either } from "./patterns.ts";

const IS_ON = "(?:=(?!(?:0|no|none|never|false|off)?$).*)";
const FLAG = new RegExp(
  `^${either(
    /--?(?:[a-z]+[.-]){0,2}(?:update|bless|regen|overwrite|rewrite)[\w-]*/,
    /--(?:auto-?)?fix(?:-only)?|--(?:write|apply(?:-unsafe)?|accept|in-place|u|auto-?correct(?:-all)?)/,
  )}${IS_ON}?$|^--inline-snapshot=.*(?:fix|create|update|trim)`,
  "i",
);
const VARIABLE = new RegExp(
  `^(?:[A-Z\\d]+_){0,4}(?:UPDATE|BLESS|REGEN|OVERWRITE|ACCEPT|FIX(?![A-Z]))\\w*${IS_ON}$|^\\w+=(?:overwrite|update|bless)$`,
);
/** These only speak of updating: `--no-update`, `--skip-update`. */
const TURNS_OFF = /^--?(?:no|skip|disable)-|^(?:NO|SKIP|DISABLE)_/;

/** In these, `-u` means unbuffered, unified, user or the like. Anywhere else it updates snapshots. */
const HAS_OTHER_U = /^(?:python|py|sh|bash|zsh|set|diff|sort|git|curl|mocha|docker|mvnw?)$/;
const SHORT_FLAGS = new Map([
  ["rubocop", /^-[aAx]$/],
  ["ktlint", /^-F$/],
]);

/** Whether one of these flags or variables makes any command rewrite files, also inside `sh -c "…"`. */
export function hasRewritingWord(words: string[]): boolean {
  return words
    .flatMap((word) => word.replace(/["']/g, "").split(" "))
    .some((word) => (FLAG.test(word) || VARIABLE.test(word)) && !TURNS_OFF.test(word));
}

export function hasRewritingShortFlag(program: string, args: string[]): boolean {
  return args.some((word) => (word === "-u" && !HAS_OTHER_U.test(program)) || SHORT_FLAGS.get(program)?.test(word));
}
