import {
  type ExtensionContext,
  estimateTokens,
  getLatestCompactionEntry,
  type SessionBeforeCompactEvent,
} from "@earendil-works/pi-coding-agent";
import { refusalOf } from "../../machines/admission.ts";
import type { CompactionEnd } from "../../machines/compaction/chart.ts";
import { anyHas, type Unstamped, type World } from "../../machines/world.ts";
import type { App } from "../api.ts";
import type { Briefing } from "../briefing.ts";
import { listsOf } from "../compaction/files.ts";
import { delay } from "../scope.ts";
import type { RunListener } from "./runs.ts";
import { spent } from "./usage.ts";

/** The TUI sends what was typed during `/compact` just after it ends, and that goes before any automatic turn. */
const TYPED_INPUT_MS = 100;

/** Pi's wish to compact at its threshold, for the charts to admit or refuse. */
function proposal(
  { preparation }: SessionBeforeCompactEvent,
  { model }: ExtensionContext,
  mayPutOff: boolean,
  world: World,
): Unstamped {
  const isEnding = world.run.matches({ running: "closing" }) || world.run.matches("stopping");
  const window = model?.contextWindow ?? 0;
  const replaced = [...preparation.messagesToSummarize, ...preparation.turnPrefixMessages];
  const freed = replaced.reduce((sum, message) => sum + estimateTokens(message), 0);
  return {
    type: "compaction.proposed",
    filled: preparation.tokensBefore / window,
    wouldFree: freed / window,
    mayPutOff,
    workHasStopped: isEnding && !anyHas(world, "loop"),
  };
}

/** Turns Pi's own compactions into events: its threshold, an overflow, and `/compact`. */
export function listenToPiCompaction({ pi, workflows, settings }: App, runs: RunListener, briefing: Briefing): void {
  let signal: AbortSignal | undefined;

  function started(): void {
    workflows.send({ type: "compaction.started" });
    runs.explainAbort("compacting");
  }

  function ended(how: CompactionEnd, reason: string, ctx: ExtensionContext): void {
    const scope = workflows.scope();
    const event = { type: "compaction.ended", how } as const;
    signal = undefined;
    if (reason !== "manual") scope.send(event);
    else void delay(TYPED_INPUT_MS, scope.signal).then(() => scope.send(event));
    if (how === "compacted") briefing.afterCompaction(ctx);
  }

  pi.on("session_before_compact", (event, ctx) => {
    const world = workflows.world();
    const proposed =
      event.reason === "threshold" && proposal(event, ctx, settings.current.autoCompaction.enabled, world);
    if (proposed && refusalOf(world, proposed)) return { cancel: true };
    signal = event.signal;
    started();
    // Pi carries file lists over from its own compactions only.
    const { readFiles, modifiedFiles } = listsOf(getLatestCompactionEntry(event.branchEntries));
    for (const path of readFiles) event.preparation.fileOps.read.add(path);
    for (const path of modifiedFiles) event.preparation.fileOps.edited.add(path);
  });

  pi.on("session_compact", ({ compactionEntry: { usage }, reason }, ctx) => {
    if (usage) workflows.send(spent(usage));
    // An extension ahead of us may have supplied the compaction, which hides its start.
    started();
    ended("compacted", reason, ctx);
  });

  pi.on("session_compact_failed", ({ reason }, ctx) => {
    // With nothing to compact, `/compact` aborts the run and fails without having started.
    if (reason === "manual") started();
    // The event's own `aborted` is also set when another extension cancels.
    ended(signal?.aborted ? "cancelled" : "failed", reason, ctx);
  });
}
