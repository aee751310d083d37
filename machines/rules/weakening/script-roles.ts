// Which of the files around a check's scripts are part of the check, and which may be the work.

import { asObject, parseObject } from "../json.ts";
import { languageOf } from "./languages.ts";

const CHECKING = /check|test|spec|verif|valid|lint|smoke|e2e/i;
const BUILD_COMMAND = /\b(?:build|compile)\b(?![/\\])/;
const BUILD_FILE = /(?:^|\/)(?:(?:es)?build|bundle|compile)[^/]*$/;
const CHECK_FOLDER = /(?:^|\/)(checks?|verify|verification)\//;
const NPM_PLACEHOLDER = /^echo "Error: no test specified"(?: && exit 1)?$/;

/** Whether `path`, a file that `command` starts, builds the project and does not judge it. */
export function isBuildScript(command: string, path: string): boolean {
  if (CHECKING.test(path)) return false;
  return BUILD_FILE.test(path) || (BUILD_COMMAND.test(command) && !CHECKING.test(command));
}

/** Whether the script called `name` is the one that `npm init` wrote into `manifest`, which checks nothing. */
export function isPlaceholder(name: string, manifest: string): boolean {
  const { test } = asObject(parseObject(manifest)?.scripts);
  return name.startsWith('the "test" script ') && NPM_PLACEHOLDER.test(String(test));
}

/** Whether `path` is code in a folder of checks that one of these scripts loads from. */
export function isLoadedCheck(path: string, scripts: string[]): boolean {
  const folder = languageOf(path) && CHECK_FOLDER.exec(path)?.[1];
  if (!folder) return false;
  const loads = new RegExp(String.raw`\b${folder}(?:/|["'])|\b(?:from|import) +[\w.]*\b${folder}\b`);
  return scripts.some((script) => loads.test(script));
}
