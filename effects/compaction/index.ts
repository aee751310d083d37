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

const ROOMY = 0.85;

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
    if (!thresholds) return;
    // Just under the threshold is not room: the next tool result would cross it again.
    const full = tokens >= thresholds.ours;
    if (full || tokens < thresholds.ours * ROOMY) workflows.send({ type: "context.measured", full });
  });

  /** The boundary that Pi is holding open for us. */
  let open: { cut: Cut | null; draft?: Promise<CompactionEntryDraft | undefined> } | undefined;

  async function onBoundary(event: TurnEndEvent, ctx: ExtensionContext) {
    const { fresh, pi: piThreshold, keepRecentTokens } = thresholdsOf(app, ctx);
    const goesOn = event.outcome === "completed" && !ctx.signal?.aborted;
    const ending = workflows.world().run.matches({ running: "closing" });
    // Past Pi's own threshold it is about to compact, and two of us would pay twice.
    const ours = goesOn && !ending && tokens <= piThreshold && !event.entries.some(({ type }) => type === "compaction");
    const boundary: typeof open = {
      cut: ours && !fresh ? cutOf(event.context.contextEntries, keepRecentTokens) : null,
    };
    open = boundary;
    // Pi's queue does not move to a new session.
    const leaves = fresh && goesOn && !ending && !ctx.hasPendingMessages();
    const action = leaves ? "hand-off" : boundary.cut ? "summarize" : "skip";
    workflows.send({ type: "compaction.boundary", action });
    open = undefined;
    const draft = await boundary.draft;
    return draft && { entries: [...event.entries, draft] };
  }

  return {
    awaitBoundary(_params, { job }) {
      job("boundary").addEventListener("abort", pi.on("turn_end", onBoundary));
    },

    summarize(_params, { ctx, job, send, signal: ended }) {
      const signal = AbortSignal.any([job("summary"), ...(ctx.signal ? [ctx.signal] : [])]);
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
          send({ type: "summary.ended", how: "compacted" });
          briefing.afterCompaction(ctx);
          return draft;
        } catch (error) {
          // No compaction entry will put these on the session's bill.
          if (!ended.aborted) for (const usage of paid) bill(pi, "compaction", ctx.model, usage);
          const how = signal.aborted ? "cancelled" : "failed";
          if (how === "failed")
            app.notify(ctx, `Compaction failed: ${messageOf(error)}. The history is intact.`, "warning");
          send({ type: "summary.ended", how });
        }
      };
      if (open?.cut) open.draft = write(open.cut);
    },
  };
}
