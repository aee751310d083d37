import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Decision, flawOf, REPORT_TOOL, type ReportDetails } from "../../machines/decision.ts";
import type { Say } from "../../machines/effects.ts";
import { refusalText } from "../../machines/goal/refusal.ts";
import { modelText, spoken } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { toolsCalled } from "../pi/response.ts";
import { askCharts } from "../tool-bridge.ts";

/** Some providers fill every optional field with null, and models give a single check without a list. */
function tidied(args: unknown): Decision {
  const { check, ...given } = Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
  const checks = [given.checks ?? [], check ?? []].flat();
  return { ...given, ...(checks.length > 0 && { checks }) } as Decision;
}

interface Reply {
  said: Say[];
  endsRun: boolean;
}

/** What the charts say to a report, once they let its call return. */
function report({ workflows }: App, decision: Decision, ctx: ExtensionContext, signal?: AbortSignal): Promise<Reply> {
  const said: Say[] = [];
  const reply = (endsRun: boolean, otherwise: string): Reply => ({
    endsRun,
    said: said.length > 0 ? said : [{ text: otherwise }],
  });
  return askCharts(workflows, { type: "report", decision, alone: toolsCalled(ctx).length === 1 }, signal, {
    answerIn({ effects }) {
      for (const { type, params } of effects) if (type === "answer") said.push(params);
      const release = effects.find((effect) => effect.type === "release");
      return release && reply(release.params.terminate, "turn#recorded");
    },
    onAbort: () => reply(true, "turn#cancelled"),
  });
}

export function registerReportTool(app: App): void {
  const { tool, workflows } = app;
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
    async execute(_id, decision, signal, _onUpdate, ctx) {
      const flaw = flawOf(decision);
      const { goal, burst } = workflows.world();
      if (flaw && (goal.hasTag("in-turn") || burst.hasTag("in-turn")))
        throw new Error(modelText("turn#flawed", { flaw }));

      const aboutChecks =
        decision.checks && signal && goal.hasTag("in-turn")
          ? await (await import("../goal/add-checks.ts")).addChecks(app, decision.checks, ctx, signal)
          : [];
      const { said, endsRun } = await report(app, decision, ctx, signal);

      const answer = said[0]?.text ?? "";
      const after = workflows.world().goal.context;
      const turn = burst.matches("on") ? burst.context.nudges : after.used.turns;
      return {
        content: [{ type: "text", text: [...aboutChecks, ...said].map(spoken).join("\n") }],
        details: { answer, turn, refusal: refusalText(answer, after) } satisfies ReportDetails,
        terminate: endsRun,
      };
    },
  });
}
