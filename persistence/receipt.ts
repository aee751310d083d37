import { type Static, Type } from "typebox";

/** A custom entry, which Pi never sends to the model. */
export const RECEIPT_ENTRY = "statecraft-receipt";
export const MOST_LISTED = 20;

const lines = { added: Type.Number(), deleted: Type.Number() };

export const ReceiptSchema = Type.Object({
  /** "continuing" and "unchecked" are for a goal or burst that goes on, and a goal that ended without a check. */
  outcome: Type.Enum(["done", "unchecked", "continuing", "stopped", "failed"]),
  durationMs: Type.Number(),
  tokens: Type.Number(),
  cost: Type.Number(),
  tokensPerSecond: Type.Optional(Type.Number()),
  /** Absent when no tool could have written; null when Git cannot tell. `listed` is the first few of `files`. */
  changes: Type.Optional(
    Type.Union([
      Type.Null(),
      Type.Object({
        files: Type.Number(),
        ...lines,
        listed: Type.Array(Type.Object({ path: Type.String(), ...lines })),
      }),
    ]),
  ),
  checks: Type.Array(Type.Object({ command: Type.String(), passed: Type.Boolean() })),
  /** What went wrong and what to do next. */
  advice: Type.Optional(Type.String()),
});
export type Receipt = Static<typeof ReceiptSchema>;
