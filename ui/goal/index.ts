import type { App, Handlers } from "../../effects/api.ts";
import { burstReasonOf } from "../../machines/burst/workflow.ts";
import { STOPS } from "../../machines/stops.ts";
import { setExitCode } from "../exit-code.ts";
import { outcomeText } from "./outcome.ts";
import { termsText } from "./terms.ts";
import { CARD_ENTRY, registerTranscript } from "./transcript.ts";
import { registerWorkLines } from "./widget.ts";

export function goalScreens(app: App): Handlers<"announce" | "showChecks" | "notice"> {
  const { pi, notify } = app;
  registerWorkLines(app);
  registerTranscript(app);
  return {
    announce({ workflow }, { ctx, world }) {
      const { cause = "fault" } = world()[workflow].context.stop ?? {};
      const { exitCode } = STOPS[cause];
      const text =
        workflow === "goal"
          ? outcomeText(world().goal.context)
          : `${cause === "done" ? "○" : "‖"} Go-on stopped: ${burstReasonOf(world().burst.context)}`;
      if (exitCode === null) return notify(ctx, text, ctx.hasUI ? "info" : "warning");
      // A card is an entry, which a session that cannot be saved cannot take.
      if (ctx.mode === "tui" && cause !== "fault") pi.appendEntry(CARD_ENTRY, text);
      else notify(ctx, text);
      setExitCode(ctx, exitCode);
    },
    showChecks({ isStart }, { ctx, world }) {
      const goal = world().goal.context;
      const text = termsText(isStart ? "Goal started" : "Goal goes on", goal, ctx, isStart);
      // In the TUI the next notice would replace it. Elsewhere stdout is kept for the outcome.
      if (ctx.mode === "tui") pi.appendEntry(CARD_ENTRY, `▶ ${text.replaceAll("\n  ", "\n")}`);
      else notify(ctx, text, ctx.hasUI ? "info" : "warning");
    },
    notice({ text, level }, { ctx }) {
      notify(ctx, text, level);
      if (level === "error") setExitCode(ctx, 1);
    },
  };
}
