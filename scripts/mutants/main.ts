import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../../persistence/resources.ts";
import { copyWorkingTree } from "../working-copy.ts";
import { MUTANTS, type Mutant } from "./list.ts";

// Puts each fault into a copy of the project, and expects its check to find it. Words given select mutants by name.

/** A check that cannot even start has found nothing, so a failure counts only in these words. */
const FINDING = /^✗ (?:Invariant|.*no declared values)|AssertionError/m;

function check({ caughtBy }: Mutant, cwd: string): "passes" | "finds" | "breaks" {
  const args =
    caughtBy === "verify"
      ? ["scripts/verify/main.ts"]
      : ["node_modules/vitest/vitest.mjs", "run", "--project=main", "--bail=1", caughtBy];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    encoding: "utf8",
    env: { ...process.env, NO_COLOR: "1" },
  });
  return status === 0 ? "passes" : FINDING.test(stdout + stderr) ? "finds" : "breaks";
}

/** What is wrong, or null if the mutant was caught. */
function survival(mutant: Mutant, copy: string): string | null {
  const path = join(copy, mutant.file);
  const source = readFileSync(path, "utf8");
  const parts = source.split(mutant.from);
  if (parts.length !== 2) return `its text stands ${parts.length - 1} times in ${mutant.file}`;
  writeFileSync(path, parts.join(mutant.to));
  const outcome = check(mutant, copy);
  writeFileSync(path, source);
  return {
    finds: null,
    passes: `${mutant.caughtBy} still passes`,
    breaks: `${mutant.caughtBy} fails without a finding`,
  }[outcome];
}

const words = process.argv.slice(2);
const chosen = MUTANTS.filter(({ name }) => words.every((word) => name.includes(word)));
if (chosen.length === 0) throw new Error(`No mutant's name holds: ${words.join(" ")}`);
const copy = mkdtempSync(join(tmpdir(), "statecraft-mutants-"));
try {
  copyWorkingTree(copy);
  symlinkSync(join(packageRoot, "node_modules"), join(copy, "node_modules"));
  for (const [name, mutants] of Map.groupBy(chosen, ({ caughtBy }) => caughtBy)) {
    if (check(mutants[0] as Mutant, copy) !== "passes") throw new Error(`${name} fails without any change.`);
    for (const mutant of mutants) {
      const problem = survival(mutant, copy);
      console.log(problem ? `✗ ${mutant.name}: ${problem}` : `✓ ${mutant.name}: caught by ${name}`);
      if (problem) process.exitCode = 1;
    }
  }
} finally {
  rmSync(copy, { recursive: true, force: true });
}
