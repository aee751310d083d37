import { existsSync } from "node:fs";
import type { World } from "../machines/world.ts";
import { isJournalEntry, restore, type Session } from "./restore.ts";

/** The file of the session that the goal moved to, if it has moved. */
export function handoffTarget({ goal }: World): string | undefined {
  return goal.matches("handedOff") ? goal.context.stop?.detail : undefined;
}

/** The goal as another branch handed it off, so that `/tree` cannot make it run in two sessions. */
export function goalHandedOffElsewhere(session: Session, { goal }: World): World["goal"] | undefined {
  if (!goal.matches("unfinished")) return undefined;
  for (const entry of session.getEntries()) {
    if (!isJournalEntry(entry) || entry.data?.event !== "handoff.opened") continue;
    const { world } = restore(session, entry.id);
    if (world.goal.context.id === goal.context.id && existsSync(handoffTarget(world) ?? "")) return world.goal;
  }
  return undefined;
}
