import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { REPORT_TOOL } from "../../machines/decision.ts";
import { MAX_OBJECTIVE, NO_GOAL, type Terms } from "../../machines/goal/context.ts";
import { namedChecks, namedFile } from "../../machines/rules/proof-binding.ts";
import type { App, GoalServices } from "../../persistence/app.ts";
import { decodeText } from "../../persistence/files.ts";
import type { Guard } from "../guard/index.ts";
import { baselineOf, changesOf } from "./changes.ts";
import { digestOfCheck, digestOfFile, resolvePath } from "./digests.ts";
import { prove } from "./prove.ts";
import { runInPiShell } from "./shell.ts";

// Not a constant, because the first `toLocaleString` would add several milliseconds to every start.
const tooLong = (): string => `An objective may have at most ${MAX_OBJECTIVE.toLocaleString("en")} characters`;

function readObjective(path: string, { cwd }: ExtensionContext): string {
  const file = resolvePath(cwd, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new Error(`The objective file ${file} ${stats ? "is not a regular file" : "does not exist"}.`);
  if (stats.size > MAX_OBJECTIVE * 5) throw new Error(`${tooLong()}; ${path} is larger.`);
  const text = decodeText(readFileSync(file), file).trim();
  if (text.includes("\0")) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  if (!text) throw new Error(`The objective file ${file} is empty.`);
  return text;
}

async function fileProof(objective: string, cwd: string): Promise<Terms["file"]> {
  const named = namedFile(objective);
  if (!named) return null;
  const path = resolvePath(cwd, named.path);
  const digest = await digestOfFile(path);
  return digest !== null || (named.mayBeNew && !existsSync(path)) ? { path: named.path, digest } : null;
}

export function createGoalServices(app: App, guard: Guard): GoalServices {
  const { pi } = app;

  async function exists(program: string, cwd: string): Promise<boolean> {
    const lookUp = `command -v -- '${program.replace(/['"]/g, "")}'`;
    return (await runInPiShell(pi, lookUp, { cwd, timeoutMs: 10_000, signal: undefined })).exitCode === 0;
  }

  async function namedCheck(objective: string, cwd: string): Promise<Terms["check"]> {
    const commands = new Set<string>();
    for (const { command, program } of namedChecks(objective)) {
      if (program === null || (await exists(program, cwd))) commands.add(command);
    }
    // Joined as they are, "a && b; c" would pass on c alone.
    const grouped = [...commands].map((command) =>
      commands.size > 1 && /[;|&#]/.test(command) ? `(${command}\n)` : command,
    );
    return commands.size > 0 ? { command: grouped.join(" && "), source: "objective" } : null;
  }

  const services: GoalServices = {
    readObjective,
    changes: changesOf,
    prove: (goal, ctx, signal) => prove(app, goal, ctx, signal),

    async assertCanRun({ model, modelRegistry }) {
      if (!model) throw new Error("No model is selected. Choose one with /model, or sign in with /login.");
      if (!modelRegistry.hasConfiguredAuth(model) && !(await modelRegistry.getProviderAuth(model.provider)))
        throw new Error(`There is no API key or login for ${model.provider}. Sign in with /login.`);
      if (!pi.getActiveTools().includes(REPORT_TOOL))
        throw new Error(`A goal needs the ${REPORT_TOOL} tool, which is not active. If you use --tools, add it there.`);
    },

    async bind({ objective, check: given, unquoted }, ctx) {
      const length = objective.length > MAX_OBJECTIVE * 2 ? objective.length : [...objective].length;
      if (length > MAX_OBJECTIVE) throw new Error(`${tooLong()}; this one has ${length.toLocaleString("en")}.`);
      const { cwd } = ctx;
      const word = unquoted && /^[\w.-]+(?=\s|$)/.exec(given?.command ?? "")?.[0];
      if (word && !(await exists(word, cwd)))
        throw new Error(
          `There is no program "${word}" for --check. Quote the check, or put backticks around a command in the objective.`,
        );
      const check = given ?? (await namedCheck(objective, cwd));
      // Asked now, while the user is here, and not hours later.
      const refusal = check && check.source !== "option" && (await guard.vetCommand(check.command, ctx));
      if (refusal) {
        const remedy =
          check.source === "plan" ? "Change it on the approval screen" : "To run it all the same, give it with --check";
        throw new Error(`The check cannot be used. ${refusal} ${remedy}.`);
      }
      return {
        objective,
        check,
        file: await fileProof(objective, cwd),
        checkDigest: check && (await digestOfCheck(cwd, check.command)),
      };
    },

    async prepare(request, ctx) {
      await services.assertCanRun(ctx);
      return {
        ...(await services.bind(request, ctx)),
        id: randomUUID().slice(0, 13),
        limits: { ...NO_GOAL.limits, ...request.limits },
        plan: request.plan ?? null,
        fresh: request.fresh ?? false,
        baseline: await baselineOf(ctx),
      };
    },
  };
  return services;
}
