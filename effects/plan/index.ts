import type { Draft } from "../../machines/plan/chart.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App, GoalServices, Handlers, PlanServices, Scope } from "../api.ts";
import type { Briefing } from "../briefing.ts";
import { gateOf } from "../gate.ts";
import { placed, savePlan } from "./save.ts";
import { createPlanTool, PLAN_TOOL } from "./tool.ts";

const READ_ONLY = ["read", "grep", "find", "ls"];
const OURS = [PLAN_TOOL, "question"];
/** In its "only" mode it hides the other tools behind scripts, which plan mode refuses. */
const CODEMODE = "codemode";
const NO_SHELL = "Plan mode is on, so shell commands do not run. Leave it with /plan off.";

export function planEffects(
  app: App,
  { briefing, goals }: { briefing: Briefing; goals: GoalServices },
): { handlers: Handlers<"syncTools" | "savePlan" | "answerPlan">; services: PlanServices } {
  const { pi, workflows, settings, notify } = app;
  const gate = gateOf(app);
  const tool = createPlanTool(app, briefing);

  briefing.add("plan", {
    key: ({ plan }) => (plan.hasTag("planning") ? "on" : null),
    text: () => modelText("plan#brief"),
    withdrawal: () => modelText("plan#withdrawn"),
  });

  pi.on("user_bash", () => {
    if (!workflows.world().plan.hasTag("planning")) return;
    return { result: { output: NO_SHELL, exitCode: 126, cancelled: false, truncated: false } };
  });

  function inTheWay(): string[] {
    const hidesThem = pi.getActiveTools().includes(CODEMODE) && pi.getSettings().codemode?.mode === "only";
    return hidesThem && !settings.current.plan.allowTools.includes(CODEMODE) ? [CODEMODE] : [];
  }

  /** The kept draft, under a path that is free now. */
  function placedAgain({ ctx, world }: Scope): Draft | null {
    const { draft, task } = world().plan.context;
    return draft && placed(draft, task, ctx.cwd);
  }

  return {
    handlers: {
      syncTools: gate.sync,
      answerPlan: tool.answerPlan,
      async savePlan(params, scope) {
        const [{ job }, { ctx, send, world }] = [params, scope];
        const [signal, path] = [scope.job(job), world().plan.context.draft?.path];
        try {
          const outcome = await savePlan(goals, params, scope, signal);
          const draft = outcome === "taken" && placedAgain(scope);
          if (!draft) return;
          notify(ctx, `${path} has been taken meanwhile. Approve the plan again under its new name.`, "warning");
          send({ type: "plan.moved", job, draft });
        } catch (error) {
          if (signal.aborted) return;
          const kept = "Plan mode stays on, and /plan shows the draft again.";
          notify(ctx, `The plan was not saved: ${messageOf(error)}\n${kept}`, "error");
          send({ type: "plan.failed", job });
        }
      },
    },

    services: {
      install(look) {
        tool.register(look);
        gate.add({
          name: "plan",
          tools: [PLAN_TOOL],
          isOn: ({ plan }) => plan.hasTag("planning"),
          leave: { type: "plan.leave" },
          switches: ({ plan }, on) =>
            Object.fromEntries(
              [...plan.context.switchedTools, ...(on ? inTheWay() : [])].map((name) => [name, name !== CODEMODE]),
            ),
          admits(name, origin, nested) {
            if (settings.current.plan.allowTools.includes(name)) return true;
            if (nested) return false;
            return origin === "pi" ? READ_ONLY.includes(name) : origin === "ours" && OURS.includes(name);
          },
        });
      },
      obstacle: () =>
        gate.originOf(PLAN_TOOL) === "ours"
          ? null
          : `Plan mode needs statecraft's ${PLAN_TOOL} tool. Add it to --tools, or turn off the package that has taken its name (pi config).`,
      isAnyModeOn: gate.isLocked,
      enter(task, ctx) {
        const active = pi.getActiveTools();
        const inactive = READ_ONLY.filter((name) => !active.includes(name) && gate.originOf(name) === "pi");
        workflows.request({ type: "plan.enter", task, switchedTools: [...inactive, ...inTheWay()] });
        briefing.syncRun(ctx);
      },
      reopen() {
        const draft = placedAgain(workflows.scope());
        if (draft) workflows.send({ type: "plan.proposed", draft });
      },
    },
  };
}
