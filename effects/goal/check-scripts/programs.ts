// Which programs start a project's own scripts.

import { byName, Call } from "../../guard/rules/call.ts";
import { resolvePath } from "../../guard/rules/paths.ts";
import { peel } from "../../guard/rules/wrappers.ts";
import { followInterpreter, followProgramFile, followShell, followSourced } from "./files.ts";
import { followJust } from "./just.ts";
import { followMake } from "./make.ts";
import { Options } from "./options.ts";
import { followConcurrently, followLerna, followNx, followRunAll, followTurbo } from "./orchestrators.ts";
import { followPackageManager } from "./packages.ts";
import type { Shell } from "./shell.ts";
import { followComposer, followDeno, followMise } from "./tasks.ts";

type Follow = (shell: Shell, args: string[], program: string) => void;

const OUTPUT_OPTIONS = "--outfile --outFile --out-file --outdir --outDir --out-dir";

/** A wrapper that runs its operands, after options of which `valued` take a value. */
const wraps =
  (valued: string): Follow =>
  (shell, args) =>
    shell.command(new Options(args, valued, true).operands);

const PROGRAMS = byName<Follow>({
  "npm|pnpm|yarn|bun": followPackageManager,
  "npm-run-all|npm-run-all2|run-s|run-p": followRunAll,
  "concurrently|conc": followConcurrently,
  turbo: followTurbo,
  nx: followNx,
  lerna: followLerna,
  "make|gmake": followMake,
  just: followJust,
  composer: followComposer,
  deno: followDeno,
  mise: followMise,
  "sh|bash|zsh|dash|ksh": followShell,
  "source|.": followSourced,
  "node|tsx|ts-node|vite-node|jiti|zx|python|ruby|perl|php|lua|Rscript|pwsh": followInterpreter,
  "c8|nyc": wraps("-r -x -n -o --reporter --exclude --include --lines --branches --functions --statements"),
  "eval|cross-env-shell": (shell, args) => shell.run(args.join(" ")),
  coverage: (shell, [action, ...args]) => action === "run" && followInterpreter(shell, args, "python"),
});

function followWrapped(shell: Shell, call: Call): void {
  const wrapped = peel(call);
  if (!wrapped || wrapped.remote) return;
  const [folder = "."] = /^(?:env|uv|poetry)$/.test(call.name) ? call.values("-C", "--chdir", "--directory") : [];
  shell.apart(resolvePath(shell.cwd, folder), () => {
    if (wrapped.argv?.[0]?.endsWith(".py")) followInterpreter(shell, wrapped.argv, "python");
    else if (wrapped.argv?.length) shell.command(wrapped.argv);
    for (const script of wrapped.scripts ?? []) shell.run(script);
  });
}

export function followProgram(shell: Shell, argv: string[]): void {
  const call = new Call(argv);
  for (const output of new Options(call.args, OUTPUT_OPTIONS).values(OUTPUT_OPTIONS)) {
    shell.project.outputs.add(resolvePath(shell.cwd, output));
  }
  if (argv[0]?.includes("/")) followProgramFile(shell, argv);
  const follow = PROGRAMS.get(call.name);
  if (follow) follow(shell, call.args, call.name);
  else followWrapped(shell, call);
}
