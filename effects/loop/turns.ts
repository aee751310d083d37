import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { CUE_TYPE } from "../../machines/effects.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import type { Effects } from "../../machines/world.ts";
import { spoken } from "../../persistence/resources.ts";
import type { App, Handlers } from "../api.ts";
import type { Shared } from "../feature.ts";
import { abortKeepingQueue } from "../pi/abort.ts";
import { delay } from "../scope.ts";

const POLL_MS = 50;
/** Pi does not tell an extension that a message was refused, or swallowed by another extension. */
const START_TIMEOUT_MS = 30_000;
/** A timer stands still while the machine sleeps; the deadline does not. */
const LONGEST_NAP_MS = 60_000;

export function turnHandlers(
  { pi }: App,
  { runs, afterSettling }: Shared,
): Handlers<"startTurn" | "abortRun" | "setTimer"> {
  /** The chart cancels `waiting` when the run starts. Throws if it never does. */
  async function start(opening: Effects["startTurn"], ctx: ExtensionContext, waiting: AbortSignal): Promise<void> {
    // A run sent from `agent_settled` would keep a pause typed at that moment waiting until it ends.
    if (ctx.hasUI && runs.isSettling()) await afterSettling();
    if (waiting.aborted) return;
    // Only a branch summary keeps Pi busy without telling the charts.
    while (!ctx.isIdle()) if (!(await delay(POLL_MS, waiting))) return;
    if ("asUser" in opening) {
      runs.expectOwn(opening.asUser);
      pi.sendUserMessage(opening.asUser, { deliverAs: "followUp" });
    } else {
      const content = spoken(opening);
      pi.sendMessage({ customType: CUE_TYPE, content, display: true, details: opening.text }, { triggerTurn: true });
    }
    do if (!(await delay(START_TIMEOUT_MS, waiting))) return;
    while (!ctx.isIdle());
    throw new Error("Pi did not start the run. Check the model and its login, and extensions that handle input.");
  }

  return {
    async startTurn(opening, scope) {
      // Starting a run is the run chart's job, whichever workflow asked for it.
      const { job } = scope.world().run.context;
      if (job === null) return;
      await start(opening, scope.ctx, scope.job(job)).catch((error) =>
        scope.send({
          type: "run.unstarted",
          job,
          failure: { kind: "lasting", message: messageOf(error), delaysMs: [] },
        }),
      );
    },

    abortRun: (_params, { ctx }) => abortKeepingQueue(ctx),

    async setTimer({ job, until }, scope) {
      const waiting = scope.job(job);
      do if (!(await delay(Math.max(0, Math.min(until - Date.now(), LONGEST_NAP_MS)), waiting))) return;
      while (Date.now() < until);
      scope.send({ type: "timer.fired", job });
    },
  };
}
