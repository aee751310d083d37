// How to run a tool that is named only for its findings, as in "fix mypy errors".
import { isTarget } from "./bare.ts";
import { kindOfName, programOf, unwrap } from "./kinds.ts";
import type { Project } from "./project.ts";
import { stepsOf } from "./shell.ts";

const LOCK_FILES = Object.entries({ "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" });
/** Without arguments these check nothing. */
const NEEDS_ARGUMENTS = /^(?:pylint|bandit|shellcheck|hadolint|yamllint|stylelint|markdownlint|cppcheck|clang-tidy)$/;

function knowsWhatToCheck(tool: string, project: Project): boolean {
  const textsOf = (...paths: string[]): string[] => paths.flatMap((path) => project.read(path) ?? []);
  if (tool === "eslint")
    return textsOf(...["js", "mjs", "cjs", "ts"].map((ending) => `eslint.config.${ending}`)).length > 0;
  if (tool === "mypy")
    return textsOf("mypy.ini", ".mypy.ini", "setup.cfg", "pyproject.toml").some((text) => /^files *=/m.test(text));
  return !NEEDS_ARGUMENTS.test(tool);
}

function scriptsOf(project: Project): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(project.read("package.json") ?? "{}").scripts ?? {});
  } catch {
    // A broken manifest has no script that could run.
    return [];
  }
}

/** The first script that runs the tool and does nothing but check. */
function scriptFor(tool: string, project: Project): string | undefined {
  return scriptsOf(project).find(([name, body]) => {
    if (typeof body !== "string" || !/^\w[\w:-]*$/.test(name) || kindOfName(name) !== "check") return false;
    const steps = stepsOf(body);
    const runsTool = steps.some(({ words }) => programOf(unwrap(words)[0] ?? "") === tool);
    return runsTool && steps.every(({ kind }) => kind === "check");
  })?.[0];
}

/** Null if it can run neither as typed nor through the project's own target or script. */
export function commandFor(tool: string, runsAlone: boolean, project: Project): string | null {
  const isInstalled = project.hasProgram(tool) || project.hasProgram(`node_modules/.bin/${tool}`);
  if (runsAlone && isInstalled && knowsWhatToCheck(tool, project)) return tool;
  if (isTarget(tool, project)) return `make ${tool}`;
  const script = scriptFor(tool, project);
  if (!script) return null;
  const [, manager = "npm"] = LOCK_FILES.find(([file]) => project.read(file) !== null) ?? [];
  return `${manager} run ${script}`;
}
