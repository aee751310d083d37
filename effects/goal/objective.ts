import { accessSync, constants, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { ATTACHED_INPUT, MAX_OBJECTIVE } from "../../machines/goal/context.ts";
import type { Project } from "../../machines/rules/binding/index.ts";
import { decodeText } from "../../persistence/files.ts";
import { resolvePath as guardPath, secretRule } from "../guard/rules/paths.ts";
import { resolvePath } from "./file-proof.ts";

export interface Document {
  path: string;
  content: string;
}

/** In characters, for all the documents of one objective. */
const MAX_DOCUMENTS = 100_000;
/** A file with more bytes than this for each character allowed is refused unread. */
const BYTES_PER_CHARACTER = 5;

// "@cart.ts should follow spec.md" is an objective: in a path with spaces, only the last word has an extension.
const ONLY_A_FILE = /^@(?:["'“‘]([^"”]+)["'”’]|(\S+|[^.\n]+\.(?:md|txt)))$/;
const GLUED_TO_PROSE = /\.(?:md|txt)[^ -~]/i;
/** Not after a letter, as in an e-mail address. */
const MENTION = /(?<![\w.+/@-])@(?:["“]([^"”\n]{1,500})["”]|'([^'\n]{1,500})'|([^\s`"“”,;()<>，。、]{1,500}))/g;
/** Punctuation, a possessive, a place in the file or a glued particle, after a name. */
const AFTER_NAME = /(?<=\.(?:md|markdown|mdx|txt|rst|adoc|org))(?:['’#:]|[^ -~]).*$|[.:!?*'’\]}]+$/i;
const PROSE_FILE = /^(?:\.(?:md|markdown|mdx|txt|rst|adoc|org))?$/i;
/** With any other ending, a name that is no file may be a package, a handle or a decorator. */
const SURELY_A_FILE = /\.(?:md|txt)$/i;
const ASKS_TO_CREATE =
  /\b(?:(?:create|write|generate|add|draft|produce|make)(?: (?:an?|the|new|file|called|named))*|(?:create|write|save|generate|put|record|log|output|document|summari[sz]e|list)\b[^.;\n@]{0,60}(?<!\w{3}ed) (?:to|in|into|as|at)) $/i;

const BUILTINS = new Set([
  ".",
  ":",
  "[",
  "[[",
  "cd",
  "command",
  "echo",
  "eval",
  "exec",
  "exit",
  "export",
  "false",
  "printf",
  "pwd",
  "set",
  "source",
  "test",
  "time",
  "true",
  "type",
]);

/** Undefined also where the path is no valid one, or cannot be reached. */
function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function readText(file: string): string {
  const text = decodeText(readFileSync(file), file).trim();
  if (text.includes("\0")) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

function readObjectiveFile(path: string, cwd: string): string {
  const file = resolvePath(cwd, path);
  const stats = statsOf(file);
  if (!stats?.isFile())
    throw new Error(`The objective file ${file} ${stats ? "is not a regular file" : "does not exist"}.`);
  if (stats.size > MAX_OBJECTIVE * BYTES_PER_CHARACTER)
    throw new Error(
      `An objective may have at most ${MAX_OBJECTIVE.toLocaleString("en")} characters; ${path} is larger.`,
    );
  const text = readText(file);
  if (!text) throw new Error(`The objective file ${file} is empty.`);
  return text;
}

/** By its own name, or by that of the file which it links to. */
function isSecret(file: string, cwd: string): boolean {
  const place = { cwd: guardPath("/", cwd), home: guardPath("/", homedir()), agentDir: guardPath("/", getAgentDir()) };
  return [file, realpathSync(file)].some((path) => secretRule(guardPath("/", path), place));
}

function tooLarge(path: string): Error {
  const limit = MAX_DOCUMENTS.toLocaleString("en");
  return new Error(`With ${path}, the objective's files have over ${limit} characters. Name it without the @.`);
}

function documentsOf(line: string, cwd: string): Document[] {
  const documents = new Map<string, Document>();
  const toCreate = new Set<string>();
  let room = MAX_DOCUMENTS;
  for (const { 1: double, 2: single, 3: bare = "", index } of line.matchAll(MENTION)) {
    const path = double ?? single ?? bare.replace(AFTER_NAME, "");
    const file = resolvePath(cwd, path);
    if (!PROSE_FILE.test(extname(path)) || documents.has(file) || toCreate.has(file)) continue;
    const stats = statsOf(file);
    if (!stats && SURELY_A_FILE.test(path)) {
      if (!ASKS_TO_CREATE.test(line.slice(Math.max(0, index - 100), index)))
        throw new Error(
          `The objective mentions ${file}, which does not exist. If it is to be made, name it without the @.`,
        );
      toCreate.add(file);
    }
    if (!stats?.isFile() || isSecret(file, cwd)) continue;
    if (!extname(path) && !isProse(file, stats)) continue;
    if (stats.size > room * BYTES_PER_CHARACTER) throw tooLarge(path);
    const content = readText(file);
    room -= content.length;
    if (room < 0) throw tooLarge(path);
    documents.set(file, { path, content });
  }
  return [...documents.values()];
}

/** A file without an extension may also be a program, a script, a build file or a dotfile of settings. */
function isProse(file: string, { size }: Stats): boolean {
  if (/(?:^|[/\\])(?:\.[^/\\]*|(?:make|docker|just|gem|rake|proc|jenkins)file)$/i.test(file)) return false;
  if (size > MAX_DOCUMENTS * BYTES_PER_CHARACTER) return false;
  try {
    return !readText(file).startsWith("#!");
  } catch {
    return false;
  }
}

/** The path, if the line is only `@file`. */
function objectiveFileOf(text: string, cwd: string): string | undefined {
  const [, quoted, bare] = ONLY_A_FILE.exec(text) ?? [];
  // Japanese and Chinese need no space between a name and the sentence that goes on after it.
  return quoted ?? (bare && GLUED_TO_PROSE.test(bare) && !statsOf(resolvePath(cwd, bare)) ? undefined : bare);
}

export function attachedDocument(content: string): Document {
  if (content.length > MAX_DOCUMENTS)
    throw new Error(
      `The input before /goal has over ${MAX_DOCUMENTS.toLocaleString("en")} characters. Shorten it, as with tail, or name its file in the objective.`,
    );
  return { path: ATTACHED_INPUT, content };
}

/** A line that is only `@file` stands for that file's text. Any other is the objective, and may mention documents. */
export function readObjective(text: string, cwd: string): { objective: string; documents: Document[] } {
  const path = objectiveFileOf(text, cwd);
  if (path) return { objective: readObjectiveFile(path, cwd), documents: [] };
  const objective = text.replace(/\r\n?/g, "\n");
  return { objective, documents: documentsOf(objective, cwd) };
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** A long objective asks the same question many times. */
function remembered<T>(answer: (name: string) => T): (name: string) => T {
  const answers = new Map<string, T>();
  return (name) => {
    if (!answers.has(name)) answers.set(name, answer(name));
    return answers.get(name) as T;
  };
}

/** It remembers its answers, so make a new one for each objective. */
export function projectAt(cwd: string): Project {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = process.platform === "win32" ? ["", ...(process.env.PATHEXT ?? ".EXE;.CMD;.BAT").split(";")] : [""];
  return {
    hasProgram: remembered((name) => {
      const paths = /[/\\]/.test(name) ? [name] : folders.map((folder) => join(folder, name));
      return (
        BUILTINS.has(name) || paths.some((path) => endings.some((end) => isExecutable(resolvePath(cwd, path + end))))
      );
    }),
    isFolder: remembered((path) => statsOf(resolvePath(cwd, path))?.isDirectory() ?? false),
    read: remembered((path) => {
      const file = resolvePath(cwd, path);
      try {
        return statsOf(file)?.isFile() ? decodeText(readFileSync(file), file) : null;
      } catch {
        return null;
      }
    }),
  };
}
