import { Type } from "typebox";
import type { Draft } from "../../machines/plan/chart.ts";
import { checkIn } from "../../machines/rules/plan-text.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App, Handlers, ToolLook } from "../api.ts";
import type { Briefing } from "../briefing.ts";
import { gateOf } from "../gate.ts";
import { toolsCalled } from "../pi/response.ts";
import { askCharts } from "../tool-bridge.ts";
import { placed } from "./save.ts";

export const PLAN_TOOL = "create_plan";

const Parameters = Type.Object({
  content: Type.String({ description: "The whole plan, in Markdown, with a title and numbered steps" }),
  check: Type.Optional(Type.String({ description: "One line of shell that exits 0 only when the work is done" })),
});

interface Answer {
  text: string;
  goOn: boolean;
  isError?: boolean;
}

interface PlanTool extends Handlers<"answerPlan"> {
  register(look: ToolLook): void;
}

const unsaved = (): Answer => ({ text: modelText("plan#unsaved"), goOn: false, isError: true });

export function createPlanTool(app: App, briefing: Briefing): PlanTool {
  const { pi, workflows } = app;
  /** The call that is waiting for the user. */
  let call: { content: string; answer?: Answer } | undefined;

  /** Lasts until the plan is off the table. */
  async function propose(draft: Draft, signal: AbortSignal | undefined): Promise<Answer> {
    const { send, world } = workflows.scope();
    call = { content: draft.content };
    const answer = await askCharts(workflows, { type: "plan.proposed", draft }, signal, {
      answerIn: () => (world().plan.matches({ planning: "proposed" }) ? undefined : (call?.answer ?? unsaved())),
      onAbort() {
        const { job } = world().plan.context;
        if (job) send({ type: "plan.failed", job });
        return unsaved();
      },
    });
    call = undefined;
    return answer;
  }

  return {
    answerPlan({ text, values, draft: { content, check, path }, goOn }, { ctx }) {
      const said = [
        modelText(text, { ...values, path }),
        // A goal's brief has the plan and its check already.
        text !== "plan#goal" && content !== call?.content && modelText("plan#edited", { plan: content }),
        text === "plan#implement" && check && modelText("plan#check", { check }),
      ]
        .filter(Boolean)
        .join("\n\n");
      if (call) {
        if (goOn) briefing.sync(ctx);
        call.answer = { text: said, goOn };
      } else if (goOn) pi.sendUserMessage(said, { deliverAs: "followUp" });
      // A draft that /plan reopened has no call to answer, and the model last heard that it was not saved.
      else pi.sendMessage({ customType: "statecraft-plan", content: said, display: false }, { triggerTurn: false });
    },

    register: (look) =>
      app.tool({
        ...look,
        name: PLAN_TOOL,
        label: "Create plan",
        description: "Show the finished plan to the user for approval. Call it alone.",
        parameters: Parameters,
        defaultActive: false,
        exposure: "model-only",
        executionMode: "sequential",
        prepareLoadout: gateOf(app).prepareLoadout,
        async execute(_id, params, signal, _onUpdate, ctx) {
          const { content, check: given } = params as Type.Static<typeof Parameters>;
          const check = checkIn(given ?? "");
          const { send, world } = workflows.scope();
          if (!world().plan.matches({ planning: "drafting" })) throw new Error(modelText("plan#not-now"));
          if (!content.trim()) throw new Error(modelText("plan#blank"));
          // Only the last line would decide.
          if (check?.includes("\n")) throw new Error(modelText("plan#one-line"));
          // The user wrote it under the lock, and after an approval it would run without. A follow-up waits for the end.
          if (ctx.hasPendingMessages())
            return {
              content: [{ type: "text", text: modelText("plan#overtaken") }],
              details: undefined,
              terminate: true,
            };

          const draft = placed({ content, check }, world().plan.context.task, ctx.cwd);
          const { text, goOn, isError } = await propose(draft, signal);

          // Pi honours `terminate` only if every call of the response returns it.
          if (!goOn && !signal?.aborted && toolsCalled(ctx).length > 1) send({ type: "run.orphaned" });
          return { content: [{ type: "text", text }], details: undefined, isError, terminate: !goOn };
        },
      }),
  };
}
