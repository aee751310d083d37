import type { Burst, BurstCause } from "./chart.ts";

const REASONS: Record<BurstCause, (burst: Burst, detail: string) => string> = {
  complete: () => "the work was reported complete",
  question: (_, question) => `a question for you: ${question}`,
  blocked: (_, evidence) => `blocked: ${evidence}`,
  provider: (_, message) => `provider error: ${message}`,
  escape: () => "interrupted by you",
  user: () => "stopped by you",
  "no-progress": () => "no progress: two answers in a row without tool work",
  limit: ({ limit }) => `nudge limit reached (${limit})`,
  loop: (_, tool) => `stuck in a loop, repeating ${tool} calls with the same result`,
  restored: () => "the session was reopened, and a burst never starts by itself",
  replaced: () => "a goal, plan or handoff took over",
  fault: (_, message) => message,
};

/** Why the last burst stopped, or null if it has not. */
export function burstReasonOf(burst: Burst): string | null {
  return burst.stop && REASONS[burst.stop.cause](burst, burst.stop.detail);
}
