import type { AssistantMessage, Usage } from "@earendil-works/pi-ai";
import {
  calculateContextTokens,
  type ExtensionContext,
  estimateTokens,
  type SessionEntry,
  sessionEntryToContextMessages,
} from "@earendil-works/pi-coding-agent";
import type { Figures } from "../api.ts";

type Session = Pick<ExtensionContext, "sessionManager" | "getContextUsage">;

function usageOf(entry: SessionEntry): Usage | undefined {
  const holder = entry.type === "message" ? entry.message : entry;
  return "usage" in holder ? holder.usage : undefined;
}

function goodResponse(entry: SessionEntry): AssistantMessage | undefined {
  if (entry.type !== "message" || entry.message.role !== "assistant") return undefined;
  const { stopReason, usage } = entry.message;
  return stopReason === "error" || stopReason === "aborted" || !calculateContextTokens(usage)
    ? undefined
    : entry.message;
}

/** The session's running figures. Pi's own accessors walk all history; this reads only the entries added since. */
export class Ledger {
  #figures: Figures | undefined;
  #leaf: string | null = null;
  /** Whether the context size rests on a provider's count, so that later entries only add to it. */
  #counted = false;

  /** For when the leaf has moved to another branch. */
  forget(): void {
    this.#figures = undefined;
  }

  read(session: Session): Figures {
    const { sessionManager } = session;
    const leaf = sessionManager.getLeafId();
    if (this.#figures && leaf === this.#leaf) return this.#figures;

    const added: SessionEntry[] = [];
    let id = leaf;
    while (id !== null && !(this.#figures && id === this.#leaf)) {
      const entry = sessionManager.getEntry(id);
      if (entry) added.push(entry);
      id = entry?.parentId ?? null;
    }
    added.reverse();
    const known = id === this.#leaf ? this.#figures : undefined;
    const totals = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0, ...known?.totals };
    const figures: Figures = { contextTokens: null, ...known, totals };
    for (const entry of known ? added : sessionManager.getEntries()) spend(figures, entry);
    this.#measureContext(figures, added, Boolean(known) && this.#counted);
    if (!this.#counted) figures.contextTokens = session.getContextUsage()?.tokens ?? null;
    this.#figures = figures;
    this.#leaf = leaf;
    return figures;
  }

  #measureContext(figures: Figures, added: SessionEntry[], counted: boolean): void {
    const last = added.findLastIndex(goodResponse);
    const response = added[last] && goodResponse(added[last]);
    if (response) Object.assign(figures, { response, contextTokens: calculateContextTokens(response.usage) });
    const trailing = added.slice(last + 1);
    const rewritten = trailing.some(({ type }) => type === "compaction" || type === "context_edit");
    this.#counted = (counted || Boolean(response)) && !rewritten;
    if (!this.#counted) return;
    for (const message of trailing.flatMap(sessionEntryToContextMessages)) {
      figures.contextTokens = (figures.contextTokens ?? 0) + estimateTokens(message);
    }
  }
}

function spend(figures: Figures, entry: SessionEntry): void {
  const usage = usageOf(entry);
  if (!usage) return;
  for (const kind of ["input", "output", "cacheRead", "cacheWrite"] as const) figures.totals[kind] += usage[kind];
  figures.totals.cost += usage.cost.total;
  if (entry.type !== "message" || entry.message.role !== "assistant") return;
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
  figures.cacheHit = prompt > 0 ? (usage.cacheRead / prompt) * 100 : undefined;
}
