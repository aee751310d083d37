// What Make and just have in common: targets with prerequisites, commands and variables.

import type { Shell } from "./shell.ts";

export interface Recipe {
  file: string;
  targets: string[];
  prerequisites: string[];
  commands: string[];
  /** Its lines as they count for a change. */
  lines: string[];
}

interface Variable {
  value: string;
  /** Every line that sets it. */
  lines: string[];
}

export interface RecipeBook {
  recipes: Recipe[];
  variables: Map<string, Variable>;
  /** Lines that bear on every recipe, such as the choice of shell. */
  settings: string[];
}

export interface Dialect {
  noun: string;
  /** A use of a variable, whose name is the first group. */
  reference: RegExp;
  /** The names that a line may use, in any way. */
  namesIn(line: string): string[];
  /** A command as the shell gets it, once its variables are filled in. */
  toShell(command: string): string;
}

const MAX_EXPANSIONS = 8;
const MAX_COMMAND_LENGTH = 20_000;
const MAX_TARGETS = 2000;

export function emptyBook(): RecipeBook {
  return { recipes: [], variables: new Map(), settings: [] };
}

export function define(book: RecipeBook, name: string, value: string, line: string): void {
  const variable = book.variables.get(name) ?? { value, lines: [] };
  variable.value = value.slice(0, MAX_COMMAND_LENGTH);
  variable.lines.push(line);
  book.variables.set(name, variable);
}

export function fillIn(book: RecipeBook, { reference }: Dialect, text: string): string {
  let filled = text;
  for (let round = 0; round < MAX_EXPANSIONS && filled.length < MAX_COMMAND_LENGTH; round++) {
    const next = filled.replace(reference, (whole, name) => book.variables.get(name)?.value ?? whole);
    if (next === filled) break;
    filled = next;
  }
  return filled.length > text.length + MAX_COMMAND_LENGTH ? text : filled;
}

/** The lines, and those that set the variables which they use. */
function withVariables(book: RecipeBook, dialect: Dialect, lines: string[]): string[] {
  const all = [...lines];
  const seen = new Set<string>();
  for (const line of all) {
    for (const name of dialect.namesIn(line)) {
      if (seen.has(name)) continue;
      seen.add(name);
      for (const definition of book.variables.get(name)?.lines ?? []) all.push(definition);
    }
  }
  return all;
}

/** What `%` stands for, if the pattern fits. */
function stemOf(pattern: string, target: string): string | undefined {
  const [start = "", end] = pattern.split("%");
  if (end === undefined || pattern === "%" || !target.startsWith(start) || !target.endsWith(end)) return undefined;
  return target.slice(start.length, target.length - end.length);
}

export function followRecipes(shell: Shell, folder: string, book: RecipeBook, dialect: Dialect, goals: string[]): void {
  const { project } = shell;
  const wordsOf = (texts: string[]): string[] => fillIn(book, dialect, texts.join(" ")).split(/\s+/).filter(Boolean);
  const rules = book.recipes.flatMap((recipe) => wordsOf(recipe.targets).map((target) => ({ target, recipe })));
  const byTarget = Map.groupBy(rules, ({ target }) => target);
  const patterns = rules.filter(({ target }) => target.includes("%"));
  const targets = new Set(goals);
  for (const target of targets) {
    const named = byTarget.get(target) ?? [];
    const hasCommands = named.some(({ recipe }) => recipe.commands.length > 0);
    const found = hasCommands ? named : [...named, ...patterns.filter((rule) => stemOf(rule.target, target))];
    const [first] = found;
    if (!first || !project.isFirstVisit(first.recipe.file, folder, target)) continue;
    const lines = [...book.settings, ...found.flatMap(({ recipe }) => recipe.lines)];
    // A pattern goes by its own name, or every source file that is removed would take a target with it.
    const name = `the ${first.target} ${dialect.noun}`;
    project.record(first.recipe.file, withVariables(book, dialect, lines).join("\n"), name);
    for (const { target: pattern, recipe } of found) {
      const stem = stemOf(pattern, target) ?? "";
      const prerequisites = wordsOf(recipe.prerequisites).map((word) => word.replace("%", stem));
      for (const word of prerequisites) if (targets.size < MAX_TARGETS) targets.add(word);
      const automatic: Record<string, string> = { "$@": target, "$*": stem, "$<": prerequisites[0] ?? "" };
      for (const command of recipe.commands) {
        const filled = fillIn(book, dialect, command).replace(/(?<!\$)\$[@*<]/g, (sign) => automatic[sign] ?? sign);
        shell.run(dialect.toShell(filled.replace(/^[\s@+-]+/, "")), folder);
      }
    }
  }
}
