import type { RetryPolicy, Usage } from "@earendil-works/pi-ai";
import {
  type CompactionEntry,
  type CompactionEntryDraft,
  type ExtensionContext,
  findCutPoint,
  generateSummaryWithUsage,
  type ProjectedSessionEntry,
} from "@earendil-works/pi-coding-agent";
import { fileListsOf, formatFileLists, listsOf } from "./files.ts";

export interface Cut {
  /** What the summary replaces. */
  messages: ProjectedSessionEntry["messages"];
  previous?: CompactionEntry;
  firstKeptEntryId: string;
}

/** Where Pi would cut the context, or null if all of it is recent enough to keep. */
export function cutOf(entries: ProjectedSessionEntry[], keepRecentTokens: number): Cut | null {
  const sources = entries.map(({ sourceEntry }) => sourceEntry);
  const start = sources.findIndex(({ type }) => type === "compaction") === 0 ? 1 : 0;
  const { firstKeptEntryIndex } = findCutPoint(sources, start, sources.length, keepRecentTokens);
  const messages = entries
    .slice(start, firstKeptEntryIndex)
    .flatMap((entry) => entry.messages.filter(({ role }) => role !== "system"));
  const firstKeptEntryId = sources[firstKeptEntryIndex]?.id;
  if (messages.length === 0 || !firstKeptEntryId) return null;
  return { messages, firstKeptEntryId, previous: start > 0 ? (sources[0] as CompactionEntry) : undefined };
}

/** Pi's own summary, on the session's model and credentials. The draft's summary is empty if the model's was. */
export async function summarize(
  cut: Cut,
  ctx: ExtensionContext,
  signal: AbortSignal,
  retry: RetryPolicy,
  onUsage: (usage: Usage) => void,
): Promise<Required<CompactionEntryDraft>> {
  const { model, modelRegistry, thinkingLevel } = ctx;
  if (!model) throw new Error("no model is selected");
  const { text, usage } = await generateSummaryWithUsage(
    cut.messages,
    model,
    undefined,
    undefined,
    undefined,
    signal,
    undefined,
    cut.previous?.summary,
    thinkingLevel,
    (...request) => {
      // Pi's helper throws on a cut-off summary, and says nothing of what it cost.
      const stream = modelRegistry.streamSimple(...request);
      void stream.result().then((response) => onUsage(response.usage));
      return stream;
    },
    undefined,
    retry,
  );
  const details = fileListsOf(cut.messages, listsOf(cut.previous));
  const summary = text.trim() && text + formatFileLists(details);
  return { type: "compaction", summary, firstKeptEntryId: cut.firstKeptEntryId, details, usage };
}
