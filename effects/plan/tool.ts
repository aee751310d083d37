import { Type } from "typebox";
import { checkIn } from "../../machines/rules/plan-text.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App, Handlers, ToolLook } from "../api.ts";
import type { Briefing } from "../briefing.ts";
import { gateOf } from "../gate.ts";
import { toolsCalled } from "../pi/response.ts";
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

/** A call of `create_plan` becomes an event, and waits until the chart has let go of its ticket. */
export function createPlanTool(app: App, briefing: Briefing): PlanTool {
  const { pi, workflows } = app;
  let call: { ticket: string; content: string; resolve(answer: Answer): void } | undefined;

  workflows.subscribe(() => {
    if (call && call.ticket !== workflows.world().plan.context.ticket)
      call.resolve({ text: modelText("plan#unsaved"), goOn: false, isError: true });
  });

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
        call.resolve({ text: said, goOn });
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
        async execute(ticket, params, signal, _onUpdate, ctx) {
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

          const { promise, resolve } = Promise.withResolvers<Answer>();
          const withdraw = (): void => {
            send({ type: "plan.failed", ticket });
            resolve({ text: modelText("plan#unsaved"), goOn: false, isError: true });
          };
          const draft = placed({ content, check }, world().plan.context.task, ctx.cwd);
          call = { ticket, content, resolve };
          signal?.addEventListener("abort", withdraw);
          send({ type: "plan.proposed", ticket, draft });
          const { text, goOn, isError } = await promise;
          signal?.removeEventListener("abort", withdraw);
          call = undefined;

          // Pi honours `terminate` only if every call of the response returns it.
          if (!goOn && !signal?.aborted && toolsCalled(ctx).length > 1) send({ type: "run.orphaned" });
          return { content: [{ type: "text", text }], details: undefined, isError, terminate: !goOn };
        },
      }),
  };
}
