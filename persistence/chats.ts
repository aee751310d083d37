import { rmSync } from "node:fs";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";
import { messageOf } from "../machines/rules/errors.ts";
import { type JsonObject, readJsonObject, updateJsonObject, withFileLock } from "./files.ts";
import { projectFile } from "./project-store.ts";

// Where the two side conversations are kept: /btw in the process, /side in a private file for each project.

export type ChatName = "btw" | "side";

const Exchange = Type.Object({ id: Type.String(), question: Type.String(), answer: Type.String() });
export type Exchange = Static<typeof Exchange>;

export interface Thread {
  exchanges: Exchange[];
  /** Typed and not yet answered. */
  draft: string;
  /** Why the last question failed, and what to do. */
  problem: string;
  /** In dollars, in this process. */
  cost: number;
}

// `/reload` evaluates this module afresh, so only a global outlives it.
const HOLDER = Symbol.for("pi-statecraft.chats");
const holder = globalThis as { [HOLDER]?: { cwd: string } & Record<ChatName, Thread> };

export function threadOf(name: ChatName, cwd: string): Thread {
  const blank = (): Thread => ({ exchanges: [], draft: "", problem: "", cost: 0 });
  if (holder[HOLDER]?.cwd !== cwd) holder[HOLDER] = { cwd, btw: blank(), side: blank() };
  return holder[HOLDER][name];
}

function sideFile(cwd: string): string {
  return projectFile(cwd, "side.json");
}

function exchangesIn({ exchanges = [] }: JsonObject, path: string): Exchange[] {
  if (!Check(Type.Array(Exchange), exchanges)) throw new Error(`${path} does not hold a side chat`);
  return exchanges;
}

export function readSideChat(cwd: string): Exchange[] {
  const path = sideFile(cwd);
  try {
    return exchangesIn(readJsonObject(path), path);
  } catch (error) {
    throw new Error(`${messageOf(error).replace(/\.$/, "")}. Repair the file, or start again with /side clear.`);
  }
}

export function addToSideChat(cwd: string, exchange: Exchange): Promise<void> {
  const path = sideFile(cwd);
  return updateJsonObject(path, (json) => {
    json.exchanges = [...exchangesIn(json, path), exchange];
  });
}

export function clearSideChat(cwd: string): Promise<void> {
  const path = sideFile(cwd);
  return withFileLock(path, () => rmSync(path, { force: true }));
}
