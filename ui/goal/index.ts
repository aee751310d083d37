import { burstReasonOf } from "../../machines/burst/reason.ts";
import type { App, Handlers } from "../../persistence/app.ts";
import { setExitCode } from "../exit-code.ts";
import { outcomeText } from "./describe.ts";

const EXIT_CODES: Record<string, number> = {
  ...{ proven: 0, reported: 0, closed: 0, complete: 0, user: 0 },
  ...{ provider: 1, fault: 1, handoff: 1 },
  ...{ question: 3, blocker: 3, blocked: 3 },
};
const RESTORES = ["restart", "reload", "tree", "fork", "damaged", "restored"];

export function goalScreens({ notify }: App): Handlers<"announce" | "notice" | "reviewHandoff"> {
  return {
    announce({ workflow }, { ctx, world }) {
      const cause = world()[workflow].context.stop?.cause ?? "";
      const text =
        workflow === "goal" ? outcomeText(world()) : `Go-on stopped: ${burstReasonOf(world().burst.context)}`;
      // The pause that comes with opening a session is not the outcome of this run.
      if (RESTORES.includes(cause)) return notify(ctx, text, "warning");
      notify(ctx, text);
      setExitCode(ctx, EXIT_CODES[cause] ?? 2);
    },
    notice({ text, level }, { ctx }) {
      notify(ctx, text, level);
      if (level === "error") setExitCode(ctx, 1);
    },
    reviewHandoff(_params, { send, world }) {
      send({ type: "handoff.approved", document: world().handoff.context.draft?.document ?? "", paused: false });
    },
  };
}
