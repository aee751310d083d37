// Scripts that are whole files: shell scripts, and what an interpreter is given.

import { isForeign, isTestFile } from "../../../machines/rules/test-files.ts";
import { resolvePath } from "../../guard/rules/paths.ts";
import { Options } from "./options.ts";
import { followPackageScript } from "./packages.ts";
import { type Project, parentOf } from "./project.ts";
import type { Shell } from "./shell.ts";

const BUILD_FOLDER = /(?:^|\/)(?:dist|_?build|out|target|\.next|\.output)\//;
const SYSTEM_FOLDER = /^\/(?:usr|bin|sbin|etc|dev|proc|nix|opt)\//;
const PRODUCT = /(?:^|\/)(?:src|lib|app)\/|^(?:bin\/)?(?:main|index|app|cli|server)\.\w+$/;
const TOOLING = /check|test|spec|verif|valid|lint|smoke|e2e|bench|build|script|tool/i;
const SHELL_SCRIPT = /^#!.*\b(?:ba|z|da|k)?sh\b/;

const PRELOADS = "-r --require --import --loader --experimental-loader --test-reporter";
const NODE_VALUED = `${PRELOADS} -e -p -C --eval --print --run --conditions --env-file --tsconfig --project --test-name-pattern`;
const VALUED: Record<string, string> = {
  python: "-c -m -W -X",
  ruby: "-e -I -r",
  perl: "-e -E -I -M",
  php: "-r -d",
};
/** With one of these, the first operand is no file to run. */
const OTHER_ENTRY = "-c -m -e -E -p --eval --print";

function isBuildOutput(project: Project, file: string): boolean {
  const path = project.relative(file);
  // Many projects keep their hand-written shell scripts in `build/`.
  if (BUILD_FOLDER.test(path) && !path.endsWith(".sh")) return true;
  if ([...project.outputs].some((output) => output !== project.root && `${file}/`.startsWith(`${output}/`)))
    return true;
  if (!/\.[cm]?js$/.test(file)) return false;
  if (project.disk.read(file.replace(/js$/, "ts")) !== null) return true;
  const tsconfig = project.findUp(parentOf(file), ["tsconfig.json"]);
  const outDir = tsconfig && /"outDir"\s*:\s*"([^"]*\w[^"]*)"/.exec(project.disk.read(tsconfig) ?? "")?.[1];
  return Boolean(outDir && file.startsWith(`${resolvePath(parentOf(tsconfig), outDir)}/`));
}

/** The text of a file that the check runs, which is recorded unless the work may have to change it. */
function open(project: Project, file: string): string | null {
  const path = project.relative(file);
  const isInstalled = isForeign(path) || (path.startsWith("../") && SYSTEM_FOLDER.test(file));
  if (isInstalled || isBuildOutput(project, file)) return null;
  const text = project.disk.read(file);
  // In `node src/cli.js --self-test`, the file is what is checked, and the fix belongs in it.
  const isProduct = PRODUCT.test(path) && !TOOLING.test(path);
  if (text !== null && !isProduct && !isTestFile(path)) project.record(file, text);
  return text;
}

function followFile(shell: Shell, [path = "", ...args]: string[], isShellScript: (text: string) => boolean): void {
  for (const file of shell.project.glob(shell.cwd, path)) {
    if (!shell.project.isFirstVisit(file, shell.cwd, ...args)) continue;
    const text = open(shell.project, file);
    if (text !== null && isShellScript(text)) shell.run(text, shell.cwd, [file, ...args]);
  }
}

/** As in `./check.sh`. A file with no `#!` line is run by the shell. */
export function followProgramFile(shell: Shell, argv: string[]): void {
  followFile(shell, argv, (text) => SHELL_SCRIPT.test(text) || !text.startsWith("#!"));
}

export function followShell(shell: Shell, args: string[]): void {
  // `-euo pipefail` ends in the option that takes the value.
  const words = args.map((word) => (/^-[a-z]+o$/.test(word) ? "-o" : /^-[a-z]+c$/.test(word) ? "-c" : word));
  const options = new Options(words, "-o -O", true);
  if (options.has("-c")) shell.run(options.operands[0] ?? "");
  // With `-n` the script is only checked for its syntax.
  else if (!options.has("-n")) followFile(shell, options.operands, () => true);
}

export function followSourced(shell: Shell, [path = ""]: string[]): void {
  const file = resolvePath(shell.cwd, path);
  // Settings, which hold no commands and often secrets.
  if (/\/\.env[^/]*$/.test(file) || file === shell.variable("BASH_SOURCE")) return;
  const text = open(shell.project, file);
  if (text !== null) shell.include(text, file);
}

function followPythonModule(shell: Shell, [module = "", ...args]: string[]): void {
  const path = resolvePath(shell.cwd, module.replaceAll(".", "/"));
  open(shell.project, `${path}.py`);
  open(shell.project, `${path}/__main__.py`);
  shell.command([module, ...args]);
}

export function followInterpreter(shell: Shell, args: string[], program: string): void {
  const options = new Options(args, VALUED[program] ?? NODE_VALUED, true);
  const [module] = options.values("-m");
  if (module) followPythonModule(shell, [module, ...args.slice(args.indexOf(module) + 1)]);
  for (const name of options.values("--run")) followPackageScript(shell, shell.cwd, name);
  // After `--test` come tests, and after `--check` or `-l` files that are parsed and not run.
  const entries = options.has(`${OTHER_ENTRY} --test --check -l`) ? [] : options.operands.slice(0, 1);
  for (const entry of [...options.values(PRELOADS), ...entries]) {
    for (const file of shell.project.glob(shell.cwd, entry)) {
      if (open(shell.project, file) === null && program === "node") open(shell.project, `${file}.js`);
    }
  }
}
