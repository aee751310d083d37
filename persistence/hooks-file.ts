import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../machines/rules/errors.ts";
import { isObject, parseEditedObject } from "./files.ts";
import { readRegularFile } from "./regular-file.ts";

const FILES = [".pi/statecraft-hooks.json", ".pi/killeros-hooks.json"];
const EVENTS = ["tool_call", "tool_result", "agent_settled", "goal_stopped"] as const;
const MAX_TIMEOUT_MS = 300_000;

export type HookEvent = (typeof EVENTS)[number];

export interface Hook {
  event: HookEvent;
  command: string;
  /** Tested against the tool's name; null matches all. */
  matcher: RegExp | null;
  timeoutMs: number;
  /** As in `tool_call hook 2 in .pi/statecraft-hooks.json`. Never the command, which may hold a token. */
  name: string;
}

export interface ProjectHooks {
  files: string[];
  /** Of the files' text, which is what the user approves. */
  hash: string;
  hooks: Hook[];
  /** Problems that lose a `tool_call` hook, or may have. */
  faults: string[];
  /** Problems that lose only other hooks. */
  warnings: string[];
}

/** Our file and KillerOS's both count, so that adding one never silences the other. */
export function readProjectHooks(cwd: string): ProjectHooks {
  const found: ProjectHooks = { files: [], hash: "", hooks: [], faults: [], warnings: [] };
  const hash = createHash("sha256");
  for (const file of FILES) {
    try {
      const text = readRegularFile(join(cwd, file), { maxBytes: 64 * 1024 })?.text;
      if (text === undefined) continue;
      if (!lstatSync(join(cwd, ".pi")).isDirectory()) throw new Error(`${file} is in a linked .pi folder.`);
      hash.update(`${file}\0${text.trim()}\0`);
      addFile(found, file, text);
    } catch (error) {
      found.faults.push(messageOf(error));
    }
    found.files.push(file);
  }
  return { ...found, hash: hash.digest("hex") };
}

function addFile(found: ProjectHooks, file: string, text: string): void {
  const json = parseEditedObject(text, file);
  const { hooks = {} } = json;
  if (!isObject(hooks)) throw new Error(`${file}: "hooks" must be an object with a list for each event.`);
  // Without "hooks", a list one level down is under a misspelling of it.
  const outside = "hooks" in json ? [json] : [json, ...Object.values(json).filter(isObject)];
  for (const event of EVENTS.filter((name) => outside.some((group) => name in group)))
    (event === "tool_call" ? found.faults : found.warnings).push(`${file}: "${event}" must be inside "hooks".`);

  const fromOtherFile = new Set(found.hooks.map(identity));
  for (const [key, entries] of Object.entries(hooks)) {
    const problems = /^tool[-_ ]?calls?$/i.test(key.trim()) ? found.faults : found.warnings;
    const event = EVENTS.find((known) => known === key);
    if (!event) problems.push(`${file}: "${key}" is not an event. The events are ${EVENTS.join(", ")}.`);
    else if (!Array.isArray(entries)) problems.push(`${file}: "${key}" must be a list.`);
    else {
      for (const [index, entry] of entries.entries()) {
        const name = `${event} hook ${index + 1} in ${file}`;
        try {
          const hook = parseHook(entry, event, name);
          if (!fromOtherFile.has(identity(hook))) found.hooks.push(hook);
        } catch (error) {
          problems.push(`${name}: ${messageOf(error)}.`);
        }
      }
    }
  }
}

function identity({ event, matcher, command }: Hook): string {
  return `${event} ${matcher} ${command}`;
}

function parseHook(entry: unknown, event: HookEvent, name: string): Hook {
  if (!isObject(entry)) throw new Error('it must be an object with a "command"');
  const { command, matcher = "", timeoutMs = 30_000 } = entry;
  if (typeof command !== "string" || !command.trim()) throw new Error('"command" must be text that is not blank');
  if (typeof matcher !== "string") throw new Error('"matcher" must be text');
  if ("matcher" in entry && !event.startsWith("tool_")) throw new Error('only tool events take a "matcher"');
  if (typeof timeoutMs !== "number" || !Number.isInteger(timeoutMs) || timeoutMs < 1 || timeoutMs > MAX_TIMEOUT_MS) {
    throw new Error(`"timeoutMs" must be a whole number from 1 to ${MAX_TIMEOUT_MS}`);
  }
  // No tool's name has a space in it, so a stray one would silently guard nothing.
  const pattern = matcher.trim();
  return { event, command, timeoutMs, name, matcher: ["", "*"].includes(pattern) ? null : new RegExp(pattern, "u") };
}
