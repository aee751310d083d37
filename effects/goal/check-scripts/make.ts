import { resolvePath } from "../../guard/rules/paths.ts";
import { Options } from "./options.ts";
import type { Project } from "./project.ts";
import { type Dialect, define, emptyBook, fillIn, followRecipes, type Recipe, type RecipeBook } from "./recipes.ts";
import type { Shell } from "./shell.ts";

const MAKE: Dialect = {
  noun: "target",
  reference: /(?<!\$)\$[({](?:call )?([\w.-]+)(?:,[^(){}]{0,200})?[)}]/g,
  namesIn: (line) =>
    [...line.matchAll(/(?:\$\$?[({](?:call )?|\$\$|\bifn?def )([\w.-]+)/g)].map(([, name = ""]) => name),
  toShell: (command) => command.replace(/\$\(shell /g, () => "$(").replaceAll("$$", "$"),
};

const ASSIGNMENT = /^((?:(?:export|override) +){0,2})([\w.-]+)[ \t]*(:{1,3}|[?+!])?=(.*)/;
const DEFINE = /^(?:(?:export|override) +)?define +([\w.-]+)/;
const SETTING = /^(?:(?:SHELL|\.SHELLFLAGS|MAKEFLAGS|\.RECIPEPREFIX|\.IGNORE|\.ONESHELL)\b|(?:un)?export\b)/;
const CONDITION = /^(?:ifn?eq|ifn?def)\b/;
const MAX_CONDITIONS = 20;

function assign(book: RecipeBook, [, , name = "", operator, value = ""]: RegExpExecArray, line: string): void {
  const old = book.variables.get(name)?.value;
  if (operator === "+") define(book, name, `${old ?? ""} ${value.trim()}`, line);
  else define(book, name, operator === "?" ? (old ?? value.trim()) : value.trim(), line);
}

function parseRule(file: string, line: string): Recipe | undefined {
  // Not the colon of `$(SOURCES:.c=.o)`.
  const colon = line.replace(/\$\([^()]{0,200}\)/g, (reference) => "x".repeat(reference.length)).indexOf(":");
  if (colon < 0) return undefined;
  const [prerequisites = "", ...command] = line.slice(colon + 1).split(";");
  return {
    file,
    targets: [line.slice(0, colon).trim()],
    prerequisites: [prerequisites.replace(/^:|\|/g, "")],
    commands: command.length > 0 ? [command.join(";")] : [],
    lines: [],
  };
}

function readMakefile(project: Project, folder: string, file: string, book: RecipeBook, read: Set<string>): void {
  if (read.has(file)) return;
  read.add(file);
  const lines = (project.disk.read(file) ?? "")
    .replace(/\\\n[ \t]*/g, " ")
    .split("\n")
    .values();
  const conditions: string[] = [];
  let recipe: Recipe | undefined;
  // A line under another condition is another line.
  const counted = (line: string): string =>
    [...conditions.slice(-MAX_CONDITIONS), line.replace(/\s+/g, " ")].join("\n");
  for (const raw of lines) {
    if (raw.startsWith("\t") && recipe) {
      if (/^\s*(?:@?#|$)/.test(raw)) continue;
      recipe.commands.push(raw);
      recipe.lines.push(counted(raw.trim()));
      continue;
    }
    const line = raw.replace(/(?<!\\)#.*/, "").trim();
    const assignment = ASSIGNMENT.exec(line);
    const defined = DEFINE.exec(line)?.[1];
    if (SETTING.test(line)) book.settings.push(counted(line));
    if (CONDITION.test(line)) conditions.push(line);
    else if (/^else\b/.test(line)) conditions.push(`${conditions.pop()?.slice(-500)} ${line}`);
    else if (line === "endif") conditions.pop();
    else if (assignment) assign(book, assignment, counted(line));
    else if (defined) {
      const body: string[] = [];
      for (let next = lines.next(); !next.done && next.value.trim() !== "endef"; next = lines.next())
        body.push(next.value);
      define(book, defined, body.map((text) => text.replace(/^[\s@]+/, "")).join("\n"), counted(body.join("\n")));
    } else if (/^[-s]?include\s/.test(line)) {
      const patterns = fillIn(book, MAKE, line).split(/\s+/).slice(1);
      // A `.d` file is the compiler's list of headers, which changes with every build.
      const files = patterns.flatMap((pattern) => project.glob(folder, pattern)).filter((path) => !path.endsWith(".d"));
      for (const included of files) readMakefile(project, folder, included, book, read);
    } else if (line) {
      recipe = parseRule(file, line);
      recipe?.lines.push(counted(line));
      if (recipe) book.recipes.push(recipe);
    }
  }
}

function defaultGoal(book: RecipeBook): string {
  const first = book.recipes.find(({ targets }) => !/^\.[A-Za-z]|%/.test(targets.join()))?.targets.join();
  const goal = fillIn(book, MAKE, book.variables.get(".DEFAULT_GOAL")?.value ?? first ?? "");
  return goal.split(/\s/, 1).join();
}

export function followMake(shell: Shell, args: string[]): void {
  const { project } = shell;
  const options = new Options(args, "-C --directory -f --file --makefile -I -o -W");
  const folder = options.values("-C --directory").reduce((from, to) => resolvePath(from, to), shell.cwd);
  const [named] = options.values("-f --file --makefile");
  const file = named ? resolvePath(folder, named) : project.find(folder, ["GNUmakefile", "makefile", "Makefile"]);
  if (!file || !project.isFirstVisit("make", folder, ...args)) return;
  const book = emptyBook();
  book.variables.set("MAKE", { value: "make", lines: [] }).set("CURDIR", { value: folder, lines: [] });
  readMakefile(project, folder, file, book, new Set());
  const goals: string[] = [];
  for (const operand of options.operands) {
    const assignment = ASSIGNMENT.exec(operand);
    if (assignment) assign(book, assignment, "");
    // A number is the value of `-j`.
    else if (!/^\d+$/.test(operand)) goals.push(operand);
  }
  followRecipes(shell, folder, book, MAKE, goals.length > 0 ? goals : [defaultGoal(book)]);
}
