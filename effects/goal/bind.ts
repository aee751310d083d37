import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Check, newCheck } from "../../machines/goal/checks.ts";
import { MAX_OBJECTIVE, type Terms } from "../../machines/goal/context.ts";
import { bindObjective } from "../../machines/rules/binding/index.ts";
import { clip } from "../../machines/rules/format.ts";
import { stepsOf } from "../../machines/rules/plan-text.ts";
import type { App, GivenCheck, GoalRequest } from "../api.ts";
import type { Guard } from "../guard/index.ts";
import { bindFile } from "./file-proof.ts";
import { attachedDocument, projectAt, readObjective } from "./objective.ts";
import { runInPiShell } from "./shell.ts";

/** An objective with this many numbered steps is a plan, and a check may pass long before its last step. */
const PLAN_STEPS = 3;

/** Without quotes, what follows `--check` may be prose. */
async function assertIsCommand({ pi }: App, { command }: GivenCheck, cwd: string): Promise<void> {
  const word = /^[\w.-]+(?=\s|$)/.exec(command)?.[0];
  if (!word) return;
  const { exitCode } = await runInPiShell(pi, `command -v -- ${word}`, { cwd, timeoutMs: 10_000, signal: undefined });
  if (exitCode !== 0)
    throw new Error(
      `There is no program "${word}" for --check. Quote the check, or put backticks around a command in the objective.`,
    );
}

/** Asked now, while the user is here, and not hours later. */
async function assertAllowed(guard: Guard, { command, source }: Check, ctx: ExtensionContext): Promise<void> {
  const refusal = source !== "option" && (await guard.vetCommand(command, ctx));
  if (!refusal) return;
  const remedy =
    source === "plan" ? "Change it on the approval screen" : "To run it all the same, give it with --check";
  throw new Error(`The check cannot be used: ${clip(command, 200)}. ${refusal} ${remedy}.`);
}

export async function bindTerms(app: App, guard: Guard, request: GoalRequest, ctx: ExtensionContext): Promise<Terms> {
  const { cwd } = ctx;
  const { objective, documents } = readObjective(request.objective, cwd);
  const length = objective.length > MAX_OBJECTIVE * 2 ? objective.length : [...objective].length;
  if (length > MAX_OBJECTIVE) {
    const [most, has] = [MAX_OBJECTIVE, length].map((count) => count.toLocaleString("en"));
    throw new Error(`An objective may have at most ${most} characters; this one has ${has}.`);
  }
  // Often a log, so the commands in it are not the user's and bind nothing.
  const attached = request.attached ? [attachedDocument(request.attached)] : [];
  const given = request.checks ?? [];
  for (const check of given) if (check.unquoted) await assertIsCommand(app, check, cwd);

  const texts = documents.map(({ content }) => content);
  const binding = bindObjective(objective, texts, projectAt(cwd));
  const all = [
    ...given.map(({ command, source }) => newCheck(command, source)),
    ...binding.checks.map((command) => newCheck(command, "objective")),
  ];
  const checks = all.filter(({ command }, index) => all.findIndex((check) => check.command === command) === index);
  for (const check of checks) await assertAllowed(guard, check, ctx);

  const hasSteps = [objective, ...texts].some((text) => stepsOf(text).length >= PLAN_STEPS);
  return {
    objective,
    documents: [...documents, ...attached],
    checks,
    checksAreTheAsk:
      !hasSteps && ((binding.checksAreTheAsk && !request.attached) || given.some(({ source }) => source === "option")),
    unbound: binding.unbound,
    file: await bindFile(binding.file, cwd),
  };
}
