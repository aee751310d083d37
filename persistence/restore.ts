import type { CustomEntry, ExtensionContext, SessionEntry } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../machines/rules/errors.ts";
import { declared, initialWorld, type World } from "../machines/world.ts";
import { isObject } from "./files.ts";
import { asBlankOfFormat1, fromFormat1, isFormat1 } from "./format-1.ts";
import { ENTRY_TYPE, FORMAT_VERSION, type JournalEntry } from "./journal.ts";
import { applyPatch } from "./patch.ts";
import { fromRecord, type StateRecord, toRecord } from "./record.ts";

export type Session = Pick<ExtensionContext["sessionManager"], "getLeafId" | "getEntry" | "getEntries">;

export interface Restored {
  world: World;
  /** The session that wrote it, which in a fork is another; null if nothing was saved. */
  session: string | null;
  /** Why `world` is only the last state that could be read. */
  damage: string | null;
  /** It was saved in an older format, which no new entry may build on. */
  isOldFormat: boolean;
}

export function isJournalEntry(entry: SessionEntry): entry is CustomEntry<JournalEntry> {
  return entry.type === "custom" && entry.customType === ENTRY_TYPE;
}

/** The branch from its leaf back to its root, without the copy that `getBranch()` makes. */
export function* newestFirst(
  session: Omit<Session, "getEntries">,
  leaf = session.getLeafId(),
): Generator<SessionEntry> {
  for (let entry = session.getEntry(leaf ?? ""); entry; entry = session.getEntry(entry.parentId ?? "")) {
    yield entry;
  }
}

/** Applies one entry, in place unless it is a base, and leaves the record in the entry's format. Throws if it cannot be read. */
export function applyEntry(record: StateRecord, data: unknown): StateRecord {
  if (!isObject(data) || typeof data.v !== "number") throw new Error("an entry is malformed");
  if (data.v > FORMAT_VERSION)
    throw new Error(`it was written in format ${data.v} by a newer version; update pi-statecraft`);
  if (data.v < 1 || !isObject(data.set)) throw new Error("an entry is malformed");
  const isOld = data.v === 1;
  const next = data.base === undefined ? record : isOld ? asBlankOfFormat1(blankRecord()) : blankRecord();
  if (isFormat1(next) !== isOld) throw new Error("an entry does not follow from the one before it");
  applyPatch(next, data.set);
  return next;
}

export function blankRecord(): StateRecord {
  return structuredClone(toRecord(initialWorld()));
}

/** The record in today's format. Throws if it is malformed. */
export function migrated(record: StateRecord): StateRecord {
  return isFormat1(record) ? fromFormat1(record) : record;
}

function isKnownFormat(data: JournalEntry | undefined): data is JournalEntry {
  return data?.v === 1 || data?.v === FORMAT_VERSION;
}

function isBase(data: JournalEntry | undefined): boolean {
  return isKnownFormat(data) && typeof data.base === "string";
}

/** Our entries from the newest base on, oldest first. `cut` says that a corrupt line has split the branch. */
function journalOf(session: Session, leaf: string | null): { entries: (JournalEntry | undefined)[]; cut: boolean } {
  const entries: (JournalEntry | undefined)[] = [];
  let oldest: SessionEntry | undefined;
  for (oldest of newestFirst(session, leaf)) {
    if (!isJournalEntry(oldest)) continue;
    entries.push(oldest.data);
    if (isBase(oldest.data)) return { entries: entries.reverse(), cut: false };
  }
  if (!oldest?.parentId) return { entries: entries.reverse(), cut: isKnownFormat(entries[0]) };
  // Pi has lost the way to the older entries, but still holds them in file order.
  const all = session.getEntries().flatMap((entry) => (isJournalEntry(entry) ? [entry.data] : []));
  return { entries: all.slice(Math.max(0, all.findLastIndex(isBase))), cut: all.length > 0 };
}

/** Whether entries, in any format, give this mode a state other than "off". Only keys count: a quote in a text is escaped. */
function mayEnter(mode: string, entries: string): boolean {
  return new RegExp(`"${mode}(?:\\.state)?":(?!null|"off"|\\{"state":"off")`).test(entries);
}

/** The slow way, entry by entry, up to the first that cannot be read. */
function salvage(entries: unknown[]): World {
  let world = initialWorld();
  let saved = blankRecord();
  let read = 0;
  try {
    for (const data of entries) {
      saved = applyEntry(structuredClone(saved), data);
      world = fromRecord(migrated(saved));
      read++;
    }
  } catch {
    // A mode's lock must fail closed.
    const unread = JSON.stringify(entries.slice(read));
    const record = toRecord(world);
    for (const [name, { lock }] of declared) if (lock && mayEnter(name, unread)) record[name].state = lock;
    return fromRecord(record);
  }
  return world;
}

/** The charts as a branch, by default the current one, last saved them. */
export function restore(session: Session, leaf = session.getLeafId()): Restored {
  const { entries, cut } = journalOf(session, leaf);
  const origin = { session: entries[0]?.base ?? null, isOldFormat: entries[0]?.v === 1 };
  try {
    const world = entries.length > 0 ? fromRecord(migrated(entries.reduce(applyEntry, blankRecord()))) : initialWorld();
    return { ...origin, world, damage: cut ? "a line of the session file is corrupt" : null };
  } catch (error) {
    return { ...origin, world: salvage(entries), damage: messageOf(error) };
  }
}
