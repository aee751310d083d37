import { initialWorld, type World } from "../machines/world.ts";
import { diff, type Patch } from "./patch.ts";
import { type StateRecord, toRecord } from "./record.ts";

export const ENTRY_TYPE = "statecraft";
export const FORMAT_VERSION = 2;

/** One change of the charts, as the data of a Pi custom entry. See docs/saved-format.md. */
export interface JournalEntry {
  v: number;
  /** The event that caused the change, and the effects that followed. */
  event: string;
  effects?: string[];
  /** Present when `set` starts from the initial state rather than from the entry before: the session's id. */
  base?: string;
  set: Patch;
}

/** Writes a session's changes, each as the difference from the last one that reached the session. */
export class Journal {
  readonly #session: string;
  readonly #append: (entry: JournalEntry) => void;
  #saved: StateRecord;
  #hasBase: boolean;

  /** `hasBase` says that the branch already holds `world` whole, under this session's id. */
  constructor(session: string, world: World, hasBase: boolean, append: (entry: JournalEntry) => void) {
    this.#session = session;
    this.#append = append;
    this.#saved = toRecord(world);
    this.#hasBase = hasBase;
  }

  /** Whether anything had changed. Throws if Pi cannot write. */
  save(world: World, event: string, effects: string[] = []): boolean {
    const record = toRecord(world);
    const set = diff(this.#saved, record);
    if (Object.keys(set).length === 0) return false;
    const cause = { v: FORMAT_VERSION, event, ...(effects.length > 0 && { effects }) };
    this.#append(
      this.#hasBase
        ? { ...cause, set }
        : { ...cause, base: this.#session, set: diff(toRecord(initialWorld()), record) },
    );
    this.#saved = record;
    this.#hasBase = true;
    return true;
  }
}
