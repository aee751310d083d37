import { type Static, Type } from "typebox";
import { OneOf } from "../../machines/context.ts";

// All that the model can say. No field takes a path, a command or a timeout.

const MAX_ITEMS = 64;
const MAX_EDIT = 1 << 20;
const CLOSED = { additionalProperties: false };

const ids = (description: string, maxItems: number) =>
  Type.Optional(Type.Array(Type.String(), { description, maxItems }));

export const Intent = Type.Object(
  {
    intent: OneOf("inspect", "modify", "review", "verify", "clarify", "complete"),
    query: Type.Optional(Type.String({ description: "For inspect: literal text to find", maxLength: 200 })),
    documents: ids("doc_ ids to read", 8),
    line: Type.Optional(Type.Integer({ description: "The first line to read", minimum: 1 })),
    text: Type.Optional(
      Type.String({ description: "For clarify, the question; for complete, the summary", maxLength: 4000 }),
    ),
    observations: ids("For complete: the obs_ ids that bear the summary out", MAX_ITEMS),
  },
  CLOSED,
);
export type Intent = Static<typeof Intent>;

const Edit = Type.Object(
  {
    document: Type.String({ description: "A doc_ id that you have read" }),
    oldText: Type.String({ description: "Occurs exactly once in it", minLength: 1, maxLength: MAX_EDIT }),
    newText: Type.String({ maxLength: MAX_EDIT }),
  },
  CLOSED,
);

export const Patch = Type.Object(
  {
    summary: Type.String({ description: "One line for the user", maxLength: 300 }),
    edits: Type.Array(Edit, { minItems: 1, maxItems: MAX_ITEMS }),
  },
  CLOSED,
);
export type Patch = Static<typeof Patch>;

/** The model's own mistake, which it may repair once. Any other error is the host's refusal. */
export class Malformed extends Error {}

/** Throws unless the host issued `id`. */
export function issued<T>(table: Record<string, T>, id: string): T {
  if (!Object.hasOwn(table, id)) throw new Malformed(`the host did not issue the id ${JSON.stringify(id)}`);
  return table[id] as T;
}

/** Each run of the check replaces the last, so that an old pass cannot be cited. */
export const LAST_CHECK = "obs_check";

/** What the host has seen for itself. */
export function observation(
  summary: string,
  id: string = `obs_${crypto.randomUUID().slice(0, 8)}`,
): { id: string; observations: Record<string, string> } {
  return { id, observations: { [id]: summary } };
}
