import { resolvePath } from "../../guard/rules/paths.ts";
import { Options } from "./options.ts";
import { type Project, parentOf } from "./project.ts";
import { type Dialect, define, emptyBook, followRecipes, type Recipe, type RecipeBook } from "./recipes.ts";
import type { Shell } from "./shell.ts";

const JUST: Dialect = {
  noun: "recipe",
  reference: /\{\{ *([\w-]+(?:\(\))?) *\}\}/g,
  // Outside a recipe's body, a variable needs no braces.
  namesIn: (line) => {
    const expressions = line.startsWith(" ") ? line.match(/\{\{[^{}]*\}\}/g)?.join(" ") : line.replace(/^[^\s:]+/, "");
    return expressions?.replace(/"[^"]*"|'[^']*'/g, "").match(/[\w-]+/g) ?? [];
  },
  toShell: (command) => command,
};

const ASSIGNMENT = /^(?:export +)?([\w-]+) *:=(.*)/;
const HEADER = /^@?([\w-]+)(?![\w-])(?:"[^"]*"|'[^']*'|[^:"']){0,500}:(?!=)(.*)/;

function readJustfile(project: Project, file: string, book: RecipeBook, read: Set<string>): void {
  if (read.has(file)) return;
  read.add(file);
  let recipe: Recipe | undefined;
  let attributes: string[] = [];
  for (const raw of (project.disk.read(file) ?? "").replace(/\\\n[ \t]*/g, " ").split("\n")) {
    const line = raw.trim();
    if (/^(?:#(?!!)|$)/.test(line)) continue;
    if (/^\s/.test(raw)) {
      // The lines of a recipe that starts with `#!` are one script.
      if (recipe?.commands[0]?.startsWith("#!")) recipe.commands[0] += `\n${line}`;
      else recipe?.commands.push(line);
      recipe?.lines.push(` ${line}`);
      continue;
    }
    recipe = undefined;
    const [, variable, value = ""] = ASSIGNMENT.exec(line) ?? [];
    const [, alias, aliased = ""] = /^alias +([\w-]+) *:= *([\w-]+)/.exec(line) ?? [];
    const [, imported] = /^import\?? +["'](.+)["']/.exec(line) ?? [];
    const [, target, needed = ""] = HEADER.exec(line) ?? [];
    if (/^(?:set|export) [^:]*(?::=|$)/.test(line)) book.settings.push(line);
    if (variable) define(book, variable, value.trim().replace(/^["']|["']$/g, ""), line);
    else if (alias)
      book.recipes.push({ file, targets: [alias], prerequisites: [aliased], commands: [], lines: [line] });
    else if (imported) readJustfile(project, resolvePath(parentOf(file), imported), book, read);
    else if (line.startsWith("[")) attributes.push(line);
    else if (target) {
      const prerequisites = needed.replace(/"[^"]*"|'[^']*'|#.*/g, "").match(/[\w-]+/g) ?? [];
      recipe = { file, targets: [target], prerequisites, commands: [], lines: [...attributes, line] };
      book.recipes.push(recipe);
      attributes = [];
    }
  }
}

export function followJust(shell: Shell, args: string[]): void {
  const { project } = shell;
  const options = new Options(args, "-f --justfile -d --working-directory");
  const [named] = options.values("-f --justfile");
  const file = named ? resolvePath(shell.cwd, named) : project.findUp(shell.cwd, ["justfile", "Justfile", ".justfile"]);
  if (!file || !project.isFirstVisit("just", file, ...args)) return;
  const folder = resolvePath(shell.cwd, options.values("-d --working-directory")[0] ?? parentOf(file));
  const book = emptyBook();
  book.variables.set("justfile_directory()", { value: parentOf(file), lines: [] });
  readJustfile(project, file, book, new Set());
  const goals = options.operands.filter((operand) => !operand.includes("="));
  const first = book.recipes.find(({ lines }) => !lines[0]?.startsWith("alias "));
  followRecipes(shell, folder, book, JUST, goals.length > 0 ? goals : (first?.targets ?? []));
}
