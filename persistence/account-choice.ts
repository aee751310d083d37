import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import { Check } from "typebox/value";

export const CHOICE_ENTRY = "statecraft-account";

/** A conversation's whole choice: the newest entry on a branch needs none before it. */
const ChoiceSchema = Type.Object({
  version: Type.Literal(1),
  /** A model of an account, or null for Pi's own login. */
  use: Type.Union([Type.Object({ provider: Type.String(), id: Type.String() }), Type.Null()]),
  disabled: Type.Array(Type.String()),
});
export type Choice = Static<typeof ChoiceSchema>;

export const NO_CHOICE: Choice = { version: 1, use: null, disabled: [] };

export function savedChoice(branch: SessionEntry[]): Choice | "unreadable" | undefined {
  const entry = branch.findLast((entry) => entry.type === "custom" && entry.customType === CHOICE_ENTRY);
  if (entry?.type !== "custom") return undefined;
  return Check(ChoiceSchema, entry.data) ? entry.data : "unreadable";
}
