// Tools that run several package scripts.

import { asObject, asStrings } from "../../../machines/rules/json.ts";
import { resolvePath } from "../../guard/rules/paths.ts";
import { Options } from "./options.ts";
import { followPackageScript, scriptNames } from "./packages.ts";
import { matchesGlob } from "./project.ts";
import type { Shell } from "./shell.ts";
import { selectWorkspaces, withDependencies, workspacesOf } from "./workspaces.ts";

function followMatching(shell: Shell, task: string, star: string): void {
  const [glob = ""] = task.split(" ");
  for (const name of scriptNames(shell.project, shell.cwd)) {
    if (matchesGlob(glob, name, star)) followPackageScript(shell, shell.cwd, name);
  }
}

export function followRunAll(shell: Shell, args: string[]): void {
  for (const task of new Options(args, "--max-parallel --npm-path").operands) followMatching(shell, task, "[^:]*");
}

export function followConcurrently(shell: Shell, args: string[]): void {
  for (const command of new Options(args, "-n -c -p -s -m --names --prefix-colors --prefix --success").operands) {
    const task = /^(?:npm|pnpm|yarn|bun|node):([^(]+)/.exec(command)?.[1];
    if (task) followMatching(shell, task, ".*");
    else shell.run(command);
  }
}

/** An Nx project may define a target in a file of its own. */
function followNxTarget(shell: Shell, folder: string, name: string): void {
  const file = resolvePath(folder, "project.json");
  const target = asObject(shell.project.readObject(file).targets)[name];
  if (!target) return;
  shell.project.record(file, JSON.stringify(target), `the "${name}" target`);
  const { command, options } = asObject(target);
  const { command: only, commands, cwd } = asObject(options);
  for (const text of [command, only, commands].flatMap(asStrings)) {
    shell.run(text, resolvePath(shell.cwd, asStrings(cwd)[0] ?? "."));
  }
}

/** Follows tasks in the selected workspaces, with the tasks that `config` says they depend on. */
function followTasks(shell: Shell, tasks: string[], selectors: string[], config: string): void {
  const { project, cwd } = shell;
  const settings = project.readObject(project.findUp(cwd, [config]) ?? resolvePath(cwd, config));
  const definitions = asObject(settings.tasks ?? settings.pipeline ?? settings.targetDefaults);
  const all = workspacesOf(project, cwd);
  const follow = (task: string, folder: string): void => {
    if (!project.isFirstVisit(config, folder, task)) return;
    if (project.find(folder, ["package.json"])) followPackageScript(shell, folder, task);
    if (config === "nx.json") followNxTarget(shell, folder, task);
    for (const needed of asStrings(asObject(definitions[task]).dependsOn)) {
      if (needed[0] !== "^") follow(needed, folder);
      else for (const other of withDependencies(project, [folder], all).slice(1)) follow(needed.slice(1), other);
    }
  };
  for (const task of tasks) {
    const [name = "", owner] = task.split("#").reverse();
    const isRoot = owner === "//" || all.length === 0;
    for (const folder of isRoot ? [cwd] : selectWorkspaces(project, cwd, owner ? [owner] : selectors))
      follow(name, folder);
  }
}

export function followTurbo(shell: Shell, args: string[]): void {
  const options = new Options(args, "--filter -F --concurrency --cache-dir --output-logs");
  const tasks = options.operands.filter((word) => word !== "run");
  followTasks(shell, tasks, options.values("--filter -F"), "turbo.json");
}

export function followLerna(shell: Shell, args: string[]): void {
  const options = new Options(args, "--scope --ignore --concurrency");
  const [action, task = ""] = options.operands;
  const selectors = [...options.values("--scope"), ...options.values("--ignore").map((name) => `!${name}`)];
  if (action === "run") followTasks(shell, task.split(","), selectors, "nx.json");
}

export function followNx(shell: Shell, args: string[]): void {
  const options = new Options(args, "-t --target --targets -p --projects --base --head --exclude");
  const listed = (names: string): string[] => options.values(names).flatMap((value) => value.split(","));
  const [action = "", ...rest] = options.operands;
  if (action === "run-many" || action === "affected") {
    followTasks(shell, [...listed("-t --target --targets"), ...rest], listed("-p --projects"), "nx.json");
    return;
  }
  const [owner, task = action] = action === "run" ? (rest[0] ?? "").split(":") : rest.slice(0, 1);
  followTasks(shell, [task], owner ? [owner] : [], "nx.json");
}
