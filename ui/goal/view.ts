import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App, GoalServices } from "../../persistence/app.ts";
import { goalSummary, termsText } from "./describe.ts";

export async function showGoal(
  { workflows, notify }: App,
  _goals: GoalServices,
  ctx: ExtensionCommandContext,
): Promise<void> {
  const world = workflows.world();
  if (world.goal.matches("none"))
    return notify(ctx, workflows.damage() ?? "There is no goal. Start one with /goal <objective>.");
  notify(ctx, `Goal: ${goalSummary(world)}\n${termsText(world.goal.context)}`);
}
