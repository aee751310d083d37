import { type Static, Type } from "typebox";
import { Nullable, updater } from "./context.ts";
import type { Stamp } from "./events.ts";

// A job is work that answers later: a check, a review, a summary, a timer or a dialog. It lasts as long as the state
// that started it. Its results carry its id, and the orchestrator drops those of a job that no chart awaits.

/** The part of a chart's context that names the job it awaits. */
export const Awaiting = Type.Object({ job: Nullable(Type.String()) });
export type Awaiting = Static<typeof Awaiting>;

/** In the params of the effect that starts a job, and in each of its results. */
export interface OfJob {
  job: string;
}

const update = updater<Awaiting, Stamp & { type: string }>();
const current = ({ context }: { context: Awaiting }): OfJob => ({ job: context.job ?? "" });

/** For the `setup()` of a chart that has jobs. */
export function jobActions(chart: string) {
  return {
    openJob: update((context, { at, serial = 0 }) => Object.assign(context, { job: `${chart}:${at}.${serial}` })),
    closeJob: update((context) => Object.assign(context, { job: null })),
  };
}

export const endJob = [{ type: "cancel", params: current }, "closeJob"] as const;

/** The entry and exit of a state that runs `effect` as a job. `more` gives the effect's other params. */
export function job<
  const Effect extends string,
  Args extends { context: Awaiting } = { context: Awaiting },
  More = unknown,
>(effect: Effect, more?: (args: Args) => More) {
  const params = (args: Args) => ({ ...current(args), ...more?.(args) }) as OfJob & More;
  return { entry: ["openJob", { type: effect, params }], exit: endJob } as const;
}
