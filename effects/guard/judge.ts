import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { getAgentDir, type ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { isObject } from "../../persistence/files.ts";
import { modelText } from "../../persistence/resources.ts";
import type { Judgement, UserRules } from "./rules/findings.ts";
import { judgeCommand, judgeFile, judgeRules, withholdSecrets } from "./rules/index.ts";
import { type Place, resolvePath } from "./rules/paths.ts";

type Input = Record<string, unknown>;

function placeOf(cwd: string): Place {
  const spelled = (path: string): string => resolvePath("/", resolve(path));
  return { cwd: spelled(cwd), home: spelled(homedir()), agentDir: spelled(getAgentDir()) };
}

/** Where Pi's file tools look for `path`. Older releases also drop a leading `@`. */
function located(path: unknown, cwd: string): string {
  const given = String(path ?? ".").replace(/^@/, "");
  return given.startsWith("file://") ? fileURLToPath(given) : resolve(cwd, given.replace(/^~(?=[\\/]|$)/, homedir()));
}

/** Follows links as far as the path exists, since `write` names files that do not exist yet. */
function followed(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(followed(dirname(path)), basename(path));
  }
}

/** From a call to its result, so that a long command is parsed once. */
const judged = new WeakMap<Input, { command: unknown; searched: string[] }>();

function judgeShell(input: Input, place: Place, user: UserRules): ReturnType<typeof judgeCommand> {
  const judgement = judgeCommand(String(input.command), place, user);
  judged.set(input, { command: input.command, searched: judgement.searched });
  return judgement;
}

function searchedBy(input: Input, place: Place, user: UserRules): string[] {
  const earlier = judged.get(input);
  // A later extension may have rewritten the command.
  return (earlier && earlier.command === input.command ? earlier : judgeShell(input, place, user)).searched;
}

export function judgeCall(tool: string, input: Input, cwd: string, user: UserRules): Judgement {
  const place = placeOf(cwd);
  if (tool === "bash") return judgeShell(input, place, user);
  if (tool === "powershell") return judgeRules(["powershell"], user);

  const path = located(input.path, cwd);
  const target = followed(path);
  // Dotfile managers link these files elsewhere; under its other name it is still the same file.
  const agentDir = getAgentDir();
  const linked = [
    ...["auth.json", "statecraft.json", "killeros.json", "trust.json", "statecraft"].map((name) =>
      join(agentDir, name),
    ),
    ...["statecraft-hooks.json", "killeros-hooks.json"].map((name) => join(cwd, ".pi", name)),
  ].filter((ours) => join(target, "/").startsWith(join(followed(ours), "/")));
  return judgeFile(tool === "read" || tool === "grep" ? "read" : "write", [path, target, ...linked], place, user);
}

/** Blanks the lines from secret files in a search's output. Undefined if the call is no search. */
function screenFor(tool: string, input: Input, cwd: string, user: UserRules): ((text: string) => string) | undefined {
  const place = placeOf(cwd);
  // A secret file that the grep tool named has been judged already, and perhaps approved.
  if (tool === "grep" && judgeCall(tool, input, cwd, {}).verdict !== "allow") return undefined;
  const folders = tool === "grep" ? [resolvePath("/", located(input.path, cwd))] : searchedBy(input, place, user);
  if (folders.length === 0) return undefined;
  return (text) => withholdSecrets(text, folders, place, user, modelText("guard-withheld"));
}

/** For the output of a call that we make ourselves. */
export function screenText(tool: "bash" | "grep", input: Input, text: string, cwd: string, user: UserRules): string {
  return screenFor(tool, input, cwd, user)?.(text) ?? text;
}

type Result = Pick<ToolResultEvent, "content" | "structuredContent" | "details">;

/** A search's result without the lines from secret files, or undefined if it has none. */
export function screenSearch(event: ToolResultEvent, cwd: string, user: UserRules): Result | undefined {
  const { toolName, input, content, structuredContent, details } = event;
  const withhold = screenFor(toolName, input, cwd, user);
  if (!withhold) return undefined;

  let changed = false;
  const screen = (text: string): string => {
    const plain = stripVTControlCharacters(text);
    const screened = withhold(plain);
    changed ||= screened !== plain;
    return screened;
  };
  // Scripts get the output again as structured content, and a cut result keeps a copy in its details.
  const screenField = <T>(holder: T, field: string): T =>
    isObject(holder) && typeof holder[field] === "string" ? { ...holder, [field]: screen(holder[field]) } : holder;
  const result = {
    content: content.map((part) => screenField(part, "text")),
    structuredContent: screenField(structuredContent, "output"),
    details: isObject(details) ? { ...details, truncation: screenField(details.truncation, "content") } : details,
  };
  return changed ? result : undefined;
}
