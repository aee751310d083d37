import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { summaryOf } from "../../machines/goal/checks.ts";
import { isGoalUnderWay } from "../../machines/goal/status.ts";
import type { World } from "../../machines/world.ts";
import type { App, Scope } from "../api.ts";
import { runCheck as runCommand } from "../goal/run-check.ts";
import type { Guard } from "../guard/index.ts";

/** The first whose file exists, and has the pattern, is the project's check. */
const CHECKS: [file: string, pattern: RegExp, command: string][] = [
  ["package.json", /"test"\s*:\s*"(?!.*no test specified)/, "npm test"],
  ["Makefile", /^test\s*:/m, "make test"],
  ["Cargo.toml", /^/, "cargo test"],
  ["go.mod", /^/, "go test ./..."],
  ["pyproject.toml", /pytest/, "pytest"],
  ["pytest.ini", /^/, "pytest"],
];

/** The goal's checks as one command. Each has a subshell, so that one's `cd` does not reach the next. */
function goalsCheck(world: World): string | undefined {
  const commands = isGoalUnderWay(world) ? world.goal.context.checks.map(({ command }) => command) : [];
  return commands.length > 1 ? commands.map((command) => `(${command}\n)`).join("\n") : commands[0];
}

export function checkOf(world: World, cwd: string): string | null {
  const fits = ([file, pattern]: (typeof CHECKS)[number]): boolean =>
    existsSync(join(cwd, file)) && pattern.test(readFileSync(join(cwd, file), "utf8"));
  return goalsCheck(world) ?? CHECKS.find(fits)?.[2] ?? null;
}

/** With no check there is nothing to fail, and the summary says that nothing was verified. */
export async function runCheck(
  app: App,
  guard: Guard,
  { ctx, world }: Scope,
  signal: AbortSignal,
): Promise<{ passed: boolean; summary: string; output: string }> {
  const command = checkOf(world(), ctx.cwd);
  if (command === null) return { passed: true, summary: "not verified, as the project has no check", output: "" };
  // A goal's check was settled when the goal began.
  const refusal = goalsCheck(world()) ? null : await guard.vetCommand(command, ctx);
  if (refusal) return { passed: false, summary: `${command} was not run`, output: refusal };
  const run = await runCommand(app, command, ctx.cwd, signal);
  return { passed: run.outcome === "passed", summary: summaryOf(command, run), output: run.failure };
}
