import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App, PlanServices } from "../../effects/api.ts";
import { isGoalUnderWay, turnText } from "../../machines/goal/status.ts";
import { isLoneWord, meantSubcommand, namedSubcommand } from "../../machines/rules/subcommands.ts";
import { modelText } from "../../persistence/resources.ts";
import { HELP_SYNONYMS, loneWord, nearMiss } from "../commands/near-miss.ts";

const HELP = `/plan <task>   Plan it, read-only, until you approve
/plan          Start planning; while planning, ask for the plan now
/plan off      Leave without a plan; also exit, cancel`;

const SYNONYMS = {
  off: ["exit", "cancel", "stop", "quit", "leave", "abort", "end", "clear"],
  on: [],
  status: ["state", "info"],
  help: HELP_SYNONYMS,
};

const PAUSE = "Pause it and plan";

export function registerPlanCommand({ session, workflows, command, notify }: App, plan: PlanServices): void {
  const isPlanning = (): boolean => workflows.world().plan.hasTag("planning");

  async function say(text: string, ctx: ExtensionCommandContext): Promise<void> {
    const { signal } = workflows.scope();
    await session.untilReady(ctx);
    if (!signal.aborted && isPlanning()) await session.sendAsUser(text, ctx);
  }

  /** False if the user would rather keep the goal running. */
  async function makeWay(ctx: ExtensionCommandContext): Promise<boolean> {
    const world = workflows.world();
    // In these cases entering is refused, with the reason.
    if (!ctx.hasUI || plan.isAnyModeOn() || world.handoff.matches("underWay")) return true;
    if (!isGoalUnderWay(world)) return true;
    const { signal } = workflows.scope();
    const title = `A goal is running (${turnText(world)}).`;
    if ((await ctx.ui.select(title, [PAUSE, "Keep running"], { signal })) !== PAUSE || signal.aborted) return false;
    workflows.send({ type: "goal.pause" });
    return true;
  }

  async function enter(task: string, ctx: ExtensionCommandContext): Promise<void> {
    const obstacle = plan.obstacle();
    if (obstacle) throw new Error(obstacle);
    if (!(await makeWay(ctx))) return;
    plan.enter(task, ctx);
    if (task) await say(task, ctx);
    else notify(ctx, "Plan mode is on. Describe the task.");
  }

  function leave(ctx: ExtensionCommandContext): void {
    // The model would otherwise go on with the task, and with all of its tools.
    session.abort(ctx);
    workflows.send({ type: "plan.leave" });
    notify(ctx, "Plan mode is off. No plan was saved.");
  }

  command("plan", {
    description: "Plan a task read-only, then approve it or run it as a goal",
    words: { off: "Leave without a plan", help: "Show usage" },
    async run(args, ctx) {
      const { plan: chart } = workflows.world();
      if (/^(?:help|--help|-h)$/i.test(args)) return notify(ctx, HELP);
      if (/^(?:off|exit|cancel|stop|quit)$/i.test(args))
        return isPlanning() ? leave(ctx) : notify(ctx, "Plan mode is not on.");
      // Other commands take these words, so they are not meant as a task to pay for.
      const word = /^(?:on|status)$/i.exec(args)?.[0].toLowerCase();
      if (word === "status" || (word && isPlanning()))
        return notify(ctx, `Plan mode is ${isPlanning() ? "on" : "off"}.`);
      if (word) return enter("", ctx);
      // While planning, a short text is a reply to the model, and "ok" is no slip for "on".
      const meant = (isPlanning() ? namedSubcommand : meantSubcommand)(args, SYNONYMS);
      if (meant) throw nearMiss("plan", meant, "a task");
      if (!isPlanning() && isLoneWord(args)) throw loneWord("plan", args, "a task");
      if (!isPlanning()) return enter(args, ctx);
      if (args) return say(args, ctx);
      if (chart.matches({ planning: "proposed" })) return notify(ctx, "The plan awaits your answer.");
      return chart.context.draft && ctx.isIdle() ? plan.reopen() : say(modelText("plan#now"), ctx);
    },
  });
}
