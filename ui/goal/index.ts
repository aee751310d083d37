import { burstReasonOf } from "../../machines/burst/reason.ts";
import type { App, Handlers } from "../../persistence/app.ts";
import { setExitCode } from "../exit-code.ts";
import { outcomeText } from "./outcome.ts";
import { termsText } from "./terms.ts";
import { CARD_ENTRY, registerTranscript } from "./transcript.ts";
import { registerWorkLines } from "./widget.ts";

const EXIT_CODES: Record<string, number> = {
  ...{ proven: 0, reviewed: 0, reported: 0, closed: 0, complete: 0, user: 0 },
  ...{ provider: 1, fault: 1, handoff: 1 },
  ...{ question: 3, weakened: 3, blocker: 3, blocked: 3 },
};
const RESTORES = ["restart", "reload", "tree", "fork", "damaged", "restored"];

export function goalScreens(app: App): Handlers<"announce" | "showChecks" | "notice"> {
  const { pi, notify } = app;
  registerWorkLines(app);
  registerTranscript(app);
  return {
    announce({ workflow }, { ctx, world }) {
      const cause = world()[workflow].context.stop?.cause ?? "";
      const text =
        workflow === "goal"
          ? outcomeText(world().goal.context)
          : `${cause === "complete" ? "○" : "‖"} Go-on stopped: ${burstReasonOf(world().burst.context)}`;
      // The pause that comes with opening a session is not the outcome of this run.
      if (RESTORES.includes(cause)) return notify(ctx, text, ctx.hasUI ? "info" : "warning");
      // A card is an entry, which a session that cannot be saved cannot take.
      if (ctx.mode === "tui" && cause !== "fault") pi.appendEntry(CARD_ENTRY, text);
      else notify(ctx, text);
      setExitCode(ctx, EXIT_CODES[cause] ?? 2);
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
