import { type Static, Type } from "typebox";
import { Amount, Nullable, OneOf } from "../context.ts";
import { Awaiting } from "../job.ts";
import { STOPS, type StopCause } from "../stops.ts";

export const Limits = Type.Object({
  turns: Amount,
  tokens: Nullable(Amount),
  cost: Nullable(Amount),
  ms: Nullable(Amount),
});
export type Limits = Static<typeof Limits>;

const Used = Type.Object({ turns: Amount, tokens: Amount, cost: Amount, ms: Amount, compactions: Amount });
export type Used = Static<typeof Used>;

/** The part of its context that every workflow which runs the model has. */
export const Loop = Type.Object({
  ...Awaiting.properties,
  limits: Limits,
  used: Used,
  /** In a row: turns without tool work, and failures at the provider. */
  streaks: Type.Object({ idle: Amount, retries: Amount }),
  /** What the next run opens with. */
  cue: OneOf("start", "resume", "continue", "remind", "wake", "retry"),
  /** When working time was last added up. */
  since: Amount,
  /** What it waits for: a deadline, or with `until` null an open dialog. */
  wait: Nullable(Type.Object({ until: Nullable(Amount), why: Type.String() })),
  stop: Nullable(
    Type.Object({ cause: OneOf(...(Object.keys(STOPS) as StopCause[])), detail: Type.String(), at: Amount }),
  ),
});
export type Loop = Static<typeof Loop>;

export function newLoop(turns: number): Loop {
  return {
    job: null,
    limits: { turns, tokens: null, cost: null, ms: null },
    used: { turns: 0, tokens: 0, cost: 0, ms: 0, compactions: 0 },
    streaks: { idle: 0, retries: 0 },
    cue: "start",
    since: 0,
    wait: null,
    stop: null,
  };
}

/** Why it stands still, or null while it works. `unit` is what the workflow calls a turn. */
export function reasonOf(loop: Loop, unit: string): string | null {
  const { stop, wait } = loop;
  return stop ? STOPS[stop.cause].words({ ...loop, detail: stop.detail, unit }) : (wait?.why ?? null);
}
