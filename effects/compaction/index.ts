import type { Usage } from "@earendil-works/pi-ai";
import {
  type CompactionEntryDraft,
  calculateContextTokens,
  type ExtensionContext,
  estimateTokens,
  type TurnEndEvent,
} from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import type { App, Handlers } from "../api.ts";
import type { Shared } from "../feature.ts";
import { listenToPiCompaction } from "../pi/compactions.ts";
import { retryPolicy } from "../pi/settings.ts";
import { bill, spent } from "../pi/usage.ts";
import { type Cut, cutOf, summarize } from "./summary.ts";
import { type Thresholds, thresholdsOf } from "./threshold.ts";

/** Compacts at the user's threshold by handing Pi a draft at the end of a turn, which unlike `ctx.compact()` aborts nothing. */
export function compactionEffects(app: App, { runs, briefing }: Shared): Handlers<"awaitBoundary" | "summarize"> {
  const { pi, workflows } = app;
  listenToPiCompaction(app, runs, briefing);

  // `getContextUsage()` walks the whole session, so the size is added up from the messages instead.
  let tokens = 0;
  let thresholds: Thresholds | undefined;
  pi.on("message_end", ({ message }, ctx) => {
    if (message.role === "assistant") {
      tokens = calculateContextTokens(message.usage);
      thresholds = tokens > 0 ? thresholdsOf(app, ctx) : undefined;
    } else if (message.role === "toolResult") tokens += estimateTokens(message);
    else return;
    if (thresholds) workflows.send({ type: "context.measured", filled: tokens / thresholds.ours });
  });

  /** The boundary that Pi is holding open for us. */
  let open: { cut: Cut | null; draft?: Promise<CompactionEntryDraft | undefined> } | undefined;

  async function onBoundary(job: string, event: TurnEndEvent, ctx: ExtensionContext) {
    const { fresh, pi: piThreshold, keepRecentTokens } = thresholdsOf(app, ctx);
    const isEnding = workflows.world().run.matches({ running: "closing" });
    const boundary: typeof open = { cut: cutOf(event.context.contextEntries, keepRecentTokens) };
    open = boundary;
    workflows.send({
      type: "compaction.boundary",
      job,
      goesOn: event.outcome === "completed" && !ctx.signal?.aborted && !isEnding,
      wantsHandoff: fresh,
      othersCompact: tokens > piThreshold || event.entries.some(({ type }) => type === "compaction"),
      hasOlderPart: boundary.cut !== null,
    });
    open = undefined;
    const draft = await boundary.draft;
    return draft && { entries: [...event.entries, draft] };
  }

  return {
    awaitBoundary({ job }, scope) {
      const stopListening = pi.on("turn_end", (event, ctx) => onBoundary(job, event, ctx));
      scope.job(job).addEventListener("abort", stopListening);
    },

    summarize({ job }, scope) {
      const { ctx, send, signal: ended } = scope;
      const signal = AbortSignal.any([scope.job(job), ...(ctx.signal ? [ctx.signal] : [])]);
      const write = async (cut: Cut): Promise<CompactionEntryDraft | undefined> => {
        // The TUI shows this above the editor.
        if (ctx.mode !== "tui") app.notify(ctx, "Compacting the context…", ctx.hasUI ? "info" : "warning");
        const paid: Usage[] = [];
        try {
          const draft = await summarize(cut, ctx, signal, retryPolicy(pi), (usage) => {
            paid.push(usage);
            send(spent(usage));
          });
          // Pi would commit the empty text of an aborted summary, and so erase the history.
          if (signal.aborted || !draft.summary) throw new Error("the summary was empty");
          send({ type: "summary.ended", job, how: "compacted" });
          briefing.afterCompaction(ctx);
          return draft;
        } catch (error) {
          // No compaction entry will put these on the session's bill.
          if (!ended.aborted) for (const usage of paid) bill(pi, "compaction", ctx.model, usage);
          const how = signal.aborted ? "cancelled" : "failed";
          if (how === "failed")
            app.notify(ctx, `Compaction failed: ${messageOf(error)}. The history is intact.`, "warning");
          send({ type: "summary.ended", job, how });
        }
      };
      if (open?.cut) open.draft = write(open.cut);
    },
  };
}
