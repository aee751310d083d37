import { Decision, flawOf, REPORT_TOOL, type ReportDetails } from "../../machines/decision.ts";
import type { Say } from "../../machines/effects.ts";
import { refusalText } from "../../machines/goal/refusal.ts";
import { modelText, spoken } from "../../persistence/resources.ts";
import type { App, Handlers } from "../api.ts";
import { toolsCalled } from "../pi/response.ts";

/** Some providers fill every optional field with null, and models give a single check without a list. */
function tidied(args: unknown): Decision {
  const { check, ...given } = Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
  const checks = [given.checks ?? [], check ?? []].flat();
  return { ...given, ...(checks.length > 0 && { checks }) } as Decision;
}

/** Declares `goal_update`. A call becomes an event, and waits for the effects `answer` and `release`. */
export function createReportTool(app: App): Handlers<"answer" | "release"> {
  const { tool, workflows } = app;
  let call: { said: Say[]; release(terminate: boolean): void } | undefined;

  tool({
    name: REPORT_TOOL,
    label: "Goal update",
    description:
      "End a goal or go-on turn with one decision. Call it alone, and only while a goal or go-on burst runs.",
    parameters: Decision,
    // A proof must not race an edit, and a script's call could not end the run.
    executionMode: "sequential",
    exposure: "model-only",
    prepareArguments: tidied,
    async execute(ticket, decision, signal, _onUpdate, ctx) {
      const flaw = flawOf(decision);
      const { goal, burst } = workflows.world();
      if (flaw && (goal.hasTag("in-turn") || burst.hasTag("in-turn")))
        throw new Error(modelText("turn#flawed", { flaw }));

      const aboutChecks =
        decision.checks && signal && goal.hasTag("in-turn")
          ? await (await import("../goal/add-checks.ts")).addChecks(app, decision.checks, ctx, signal)
          : [];
      if (signal?.aborted) throw new Error(modelText("turn#cancelled"));

      const { promise, resolve } = Promise.withResolvers<boolean | "cancelled">();
      const current: typeof call = { said: [], release: resolve };
      const cancel = (): void => resolve("cancelled");
      call = current;
      signal?.addEventListener("abort", cancel);
      workflows.send({ type: "report", decision, ticket, alone: toolsCalled(ctx).length === 1 });
      const released = await promise;
      signal?.removeEventListener("abort", cancel);
      call = undefined;

      const { said } = current;
      const answer = said[0]?.text ?? (released === "cancelled" ? "turn#cancelled" : "turn#recorded");
      const after = workflows.world().goal.context;
      const turn = burst.matches("on") ? burst.context.nudges : after.used.turns;
      const text = [...aboutChecks, ...(said.length > 0 ? said : [{ text: answer }])].map(spoken).join("\n");
      return {
        content: [{ type: "text", text }],
        details: { answer, turn, refusal: refusalText(answer, after) } satisfies ReportDetails,
        terminate: released !== false,
      };
    },
  });

  return {
    answer: (say) => void call?.said.push(say),
    release: ({ terminate }) => call?.release(terminate),
  };
}
