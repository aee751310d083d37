// The scripts of a package.json, as npm, pnpm, Yarn and Bun run them.

import { asObject, asStrings } from "../../../machines/rules/json.ts";
import { isForeign } from "../../../machines/rules/test-files.ts";
import { resolvePath } from "../../guard/rules/paths.ts";
import { Options } from "./options.ts";
import { type Project, parentOf } from "./project.ts";
import type { Shell } from "./shell.ts";
import { manifestOf, selectWorkspaces } from "./workspaces.ts";

const FOLDER = "--prefix -C --dir --cwd";
const FILTER = "--workspace --filter -F --include --from";
const VALUED = `${FOLDER} ${FILTER} --exclude --loglevel --reporter --workspace-concurrency --jobs -j --package`;
const ALIASES: Record<string, string> = { t: "test", tst: "test", it: "test", cit: "test" };

function packageAround(project: Project, folder: string): string {
  return parentOf(project.findUp(folder, ["package.json"]) ?? `${folder}/package.json`);
}

export function scriptNames(project: Project, folder: string): string[] {
  return Object.keys(asObject(manifestOf(project, packageAround(project, folder)).scripts));
}

/** Follows a script of the package around `cwd`, with its hooks. */
export function followPackageScript(shell: Shell, cwd: string, name: string): void {
  const { project } = shell;
  const folder = packageAround(project, cwd);
  const file = resolvePath(folder, "package.json");
  if (isForeign(project.relative(file)) || !project.isFirstVisit(file, name)) return;
  const scripts = asObject(manifestOf(project, folder).scripts);
  for (const script of [`pre${name}`, name, `post${name}`]) {
    for (const text of asStrings(scripts[script])) {
      project.record(file, text.trim(), `the "${script}" script`);
      shell.run(text, folder);
    }
  }
}

function followAction(shell: Shell, folder: string, [action = "", ...rest]: string[], program: string): void {
  const run = (argv: string[]): string => shell.apart(folder, () => shell.command(argv));
  if (/^(?:exec|dlx|x)$/.test(action)) {
    run(rest);
    return;
  }
  // `bun test` is Bun's own runner, whatever the package calls a test.
  if (program === "bun" && action === "test") return;
  const argv = /^run(?:-script)?$/.test(action) ? rest : [ALIASES[action] ?? action, ...rest];
  const [name = ""] = argv;
  const names = scriptNames(shell.project, folder);
  // pnpm takes a regular expression. Only its plain start is used: the project's own could take for ever.
  const start = /^\/\^?([\w:-]*).*\/$/.exec(name)?.[1];
  const matching = names.filter((script) => (start === undefined ? script === name : script.startsWith(start)));
  for (const script of matching) followPackageScript(shell, folder, script);
  if (matching.length > 0 || program === "npm") return;
  run(program === "bun" && /\.[cm]?[jt]sx?$/.test(name) ? ["node", ...argv] : argv);
}

/** Splits at the words that are not the manager's own: the action, and a script's name after `run`. */
function parseCall(args: string[], program: string): { options: Options; words: string[] } {
  // npm reads its options anywhere. The others pass on all that follows the script's name.
  if (program === "npm") {
    const options = new Options(
      args.map((word) => (word === "-ws" ? "--workspaces" : word)),
      `${VALUED} -w`,
    );
    return { options, words: options.operands };
  }
  const own: string[] = [];
  const actions: string[] = [];
  let rest = args;
  for (;;) {
    const { operands } = new Options(rest, VALUED, true);
    own.push(...rest.slice(0, rest.length - operands.length));
    const [word = "", ...others] = operands;
    rest = others;
    if (word === "workspace") own.push("--workspace", rest.shift() ?? "");
    else if (/^(?:workspaces|foreach|recursive)$/.test(word)) own.push("--workspaces");
    else if (word === "run" && actions.length === 0) actions.push(word);
    else return { options: new Options(own, VALUED), words: [...actions, word, ...rest] };
  }
}

export function followPackageManager(shell: Shell, args: string[], program: string): void {
  const { project } = shell;
  const { options, words } = parseCall(args, program);
  const cwd = resolvePath(shell.cwd, options.values(FOLDER).at(-1) ?? ".");
  const selectors = [
    ...options.values(program === "npm" ? "-w --workspace" : FILTER),
    ...options.values("--exclude").map((name) => `!${name}`),
  ];
  const inWorkspaces = selectors.length > 0 || options.has("--workspaces --ws -r --recursive");
  const folders = inWorkspaces ? selectWorkspaces(project, cwd, selectors) : [cwd];
  if (options.has("--include-workspace-root")) folders.push(cwd);
  for (const folder of folders) followAction(shell, folder, words, program);
}
