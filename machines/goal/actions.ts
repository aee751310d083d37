import type { StopCause } from "./context.ts";

// The ways to stop, which the parts of the goal chart share.

export const announce = { type: "announce", params: { workflow: "goal" } } as const;
export const stop = (cause: StopCause) => ({ type: "stop", params: cause }) as const;
export const pause = (cause: StopCause) => ({ target: "#paused", actions: [stop(cause), announce] }) as const;
/** A pause that is announced once the checks have said how the work stands. */
export const brake = (cause: StopCause) => ({ target: "#braked", actions: stop(cause) }) as const;
