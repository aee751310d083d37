import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Say } from "../../machines/effects.ts";
import { type Check, newCheck } from "../../machines/goal/checks.ts";
import { standing } from "../../machines/goal/speech.ts";
import { checkIn } from "../../machines/rules/plan-text.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { vetAsShellCall } from "../pi/hooks.ts";
import { withFirstRun } from "./run-check.ts";
import { modelHasShell } from "./shell.ts";

const MOST_ADDED = 10;

/** The check with its first run, or why it is not added. The model can never remove one, so a slip must not get in. */
async function tryCheck(app: App, given: string, ctx: ExtensionContext, signal: AbortSignal): Promise<Check | string> {
  const { checks } = app.workflows.world().goal.context;
  if (!modelHasShell(app)) return modelText("goal#check-needs-shell");
  if (checks.filter(({ source }) => source === "model").length >= MOST_ADDED) return modelText("goal#check-too-many");
  const { command, refusal } = await vetAsShellCall(ctx, given);
  if (refusal) return refusal;
  const check = await withFirstRun(app, newCheck(command, "model"), ctx.cwd, signal);
  const { outcome, failure = "" } = check.before ?? {};
  return outcome === "cannot-run" ? modelText("goal#check-does-not-start", { failure }) : check;
}

/** Adds the checks that came with a report to the goal, and says what became of each. */
export async function addChecks(app: App, given: string[], ctx: ExtensionContext, signal: AbortSignal): Promise<Say[]> {
  const { world, send } = app.workflows.scope();
  const { id } = world().goal.context;
  const said: Say[] = [];
  for (const command of given.flatMap((each) => checkIn(each) ?? [])) {
    if (world().goal.context.checks.some((check) => check.command === command)) continue;
    const check = await tryCheck(app, command, ctx, signal);
    if (signal.aborted) break;
    if (typeof check === "string") said.push({ text: "goal#check-not-added", values: { command, why: check } });
    else {
      send({ type: "goal.checkAdded", id, check });
      said.push({ text: "goal#check-added", more: [standing(check)] });
    }
  }
  return said;
}
