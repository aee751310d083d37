import { Decision, flawOf, REPORT_TOOL, type ReportDetails } from "../../machines/decision.ts";
import type { App, Handlers } from "../../persistence/app.ts";
import { modelText } from "../../persistence/resources.ts";
import { toolsCalled } from "../response.ts";

/** Declares `goal_update`. A call becomes an event, and waits for the effects `answer` and `release`. */
export function createReportTool({ tool, workflows }: App): Handlers<"answer" | "release"> {
  let call: { answer?: string; text?: string; release(terminate: boolean): void } | undefined;

  tool({
    name: REPORT_TOOL,
    label: "Goal update",
    description:
      "End a goal or go-on turn with one decision. Call it alone, and only while a goal or go-on burst runs.",
    parameters: Decision,
    // A proof must not race an edit, and a script's call could not end the run.
    executionMode: "sequential",
    exposure: "model-only",
    // Some providers fill every optional field with null.
    prepareArguments: (args) =>
      Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null)) as Decision,
    async execute(ticket, decision, signal, _onUpdate, ctx) {
      const flaw = flawOf(decision);
      const { goal, burst } = workflows.world();
      if (flaw && (goal.hasTag("in-turn") || burst.hasTag("in-turn")))
        throw new Error(modelText("turn#flawed", { flaw }));

      const { promise, resolve } = Promise.withResolvers<boolean | "cancelled">();
      const current: typeof call = { release: resolve };
      const cancel = (): void => resolve("cancelled");
      call = current;
      signal?.addEventListener("abort", cancel);
      workflows.send({ type: "report", decision, ticket, alone: toolsCalled(ctx).length === 1 });
      const released = await promise;
      signal?.removeEventListener("abort", cancel);
      call = undefined;

      const answer = current.answer ?? (released === "cancelled" ? "turn#cancelled" : "turn#recorded");
      const turn = burst.matches("on") ? burst.context.nudges : workflows.world().goal.context.used.turns;
      return {
        content: [{ type: "text", text: current.text ?? modelText(answer) }],
        details: { answer, turn } satisfies ReportDetails,
        terminate: released !== false,
      };
    },
  });

  return {
    answer({ text, values }) {
      if (!call) return;
      call.answer ??= text;
      call.text = [call.text ?? [], modelText(text, values)].flat().join("\n");
    },
    release: ({ terminate }) => call?.release(terminate),
  };
}
