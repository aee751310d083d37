// The tasks of Composer, Deno and mise.

import { asObject, asStrings } from "../../../machines/rules/json.ts";
import { followInterpreter } from "./files.ts";
import { Options } from "./options.ts";
import { followPackageScript } from "./packages.ts";
import { parentOf } from "./project.ts";
import type { Shell } from "./shell.ts";

export function followComposer(shell: Shell, args: string[]): void {
  const { project } = shell;
  const [name = ""] = new Options(args, "").operands.filter((word) => !/^run(?:-script)?$/.test(word));
  const file = project.find(shell.cwd, ["composer.json"]);
  if (!file || !project.isFirstVisit(file, name)) return;
  const commands = asStrings(asObject(project.readObject(file).scripts)[name]);
  if (commands.length > 0) project.record(file, commands.join("\n"), `the "${name}" script`);
  for (const command of commands) shell.run(command.replace(/^@(?=php |composer )/, "").replace(/^@/, "composer "));
}

export function followDeno(shell: Shell, args: string[]): void {
  const { project } = shell;
  const [action, name = ""] = new Options(args, "-c --config").operands;
  if (action === "run") followInterpreter(shell, [name], "deno");
  if (action !== "task") return;
  const file = project.findUp(shell.cwd, ["deno.json", "deno.jsonc"]);
  const task = file && asObject(project.readObject(file).tasks)[name];
  if (!task) followPackageScript(shell, shell.cwd, name);
  if (!file || !task || !project.isFirstVisit(file, name)) return;
  const { command = task, dependencies } = asObject(task);
  project.record(file, JSON.stringify([command, dependencies]), `the "${name}" task`);
  for (const needed of asStrings(dependencies)) shell.command(["deno", "task", needed]);
  for (const text of asStrings(command)) shell.run(text, parentOf(file));
}

const TOML_STRING = /"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:[^"\\\n]|\\.){0,2000})"|'([^'\n]{0,2000})'/g;

/** The strings in the value of a key of a TOML table. */
function stringsAt(table: string, key: string): string[] {
  const entry = table.split(/^(?=[\w"-]+ = )/m).find((text) => text.startsWith(`${key} = `)) ?? "";
  return [...entry.matchAll(TOML_STRING)].map((match) => match.slice(1).join(""));
}

export function followMise(shell: Shell, args: string[]): void {
  const { project } = shell;
  const [action = "", ...rest] = new Options(args, "").operands;
  if (/^(?:exec|x)$/.test(action)) {
    shell.command(args.slice(args.indexOf("--") + 1 || 1));
    return;
  }
  const name = /^r(?:un)?$/.test(action) ? (rest[0] ?? "") : action;
  const file = project.findUp(shell.cwd, ["mise.toml", ".mise.toml"]);
  if (!file || !project.isFirstVisit(file, name)) return;
  const tables = (project.disk.read(file) ?? "").split(/^(?=\[[\w"])/m);
  const tableOf = (title: string): string =>
    tables.find((text) => text.replaceAll('"', "").startsWith(`[${title}]`)) ?? "";
  const table = tableOf(`tasks.${name}`);
  const commands = table ? stringsAt(table, "run") : stringsAt(tableOf("tasks"), name);
  if (table || commands.length > 0) project.record(file, table.trim() || commands.join("\n"), `the "${name}" task`);
  for (const needed of stringsAt(table, "depends")) shell.command(["mise", "run", needed]);
  for (const command of commands) shell.run(command, parentOf(file));
}
