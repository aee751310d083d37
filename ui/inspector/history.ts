import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { produce } from "immer";
import { messageOf } from "../../machines/rules/errors.ts";
import { applyEntry, blankRecord, isJournalEntry, migrated } from "../../persistence/restore.ts";
import type { Timeline } from "./timeline.ts";

/** The branch that ends at `leaf`, oldest first. Where a corrupt line has split it, all that the file holds. */
function branchOf(entries: SessionEntry[], leaf: string | null): SessionEntry[] {
  const branch: SessionEntry[] = [];
  let wanted = leaf;
  // A parent always comes before its child.
  for (const entry of entries.toReversed()) {
    if (entry.id !== wanted) continue;
    branch.push(entry);
    wanted = entry.parentId;
  }
  return wanted ? entries : branch.reverse();
}

/** Fills the timeline with what a session's branch has saved. */
export function replay(timeline: Timeline, entries: SessionEntry[], leaf: string | null): void {
  const branch = branchOf(entries, leaf);
  let record = blankRecord();
  let readable = true;
  timeline.clear();
  timeline.add({ type: "session.began", at: Date.parse(branch[0]?.timestamp ?? "") || Date.now() }, [], record);

  for (const { data, timestamp } of branch.filter(isJournalEntry)) {
    // An entry builds on the one before it, so after a bad one only a whole record can be trusted.
    if (!readable && data?.base === undefined) continue;
    const at = Date.parse(timestamp);
    try {
      const next = produce(record, (draft) => applyEntry(draft, data));
      const effects = (data?.effects ?? []).map((type) => ({ type }));
      if (!readable) timeline.restate();
      timeline.add({ type: String(data?.event), at }, effects, migrated(next));
      [record, readable] = [next, true];
    } catch (error) {
      const text = `The saved state cannot be read from here: ${messageOf(error)}`;
      timeline.add({ type: "entry.unreadable", at }, [], migrated(record), { headline: { tone: "stopped", text } });
      readable = false;
    }
  }
}
