// Faults that the checks must find. Each is one small change to the source.

export interface Mutant {
  name: string;
  file: string;
  /** Must stand in the file exactly once. */
  from: string;
  to: string;
  /** The exhaustive check, or a test file. */
  caughtBy: "verify" | `test/${string}`;
}

export const MUTANTS: Mutant[] = [
  {
    name: "A claim skips its proofs under --fresh",
    file: "machines/goal/chart.ts",
    from: '"turn.decided": [',
    to: '"turn.decided": [{ guard: ({ context }) => context.fresh, target: "#complete", actions: "useTurn" },',
    caughtBy: "verify",
  },
  {
    name: "There is no cost limit",
    file: "machines/loop/limits.ts",
    from: 'if (limits.cost !== null && used.cost >= limits.cost) return "cost-limit";',
    to: "",
    caughtBy: "verify",
  },
  {
    name: "A failing provider is retried for ever",
    file: "machines/loop/setup.ts",
    from: "delaysMs[loop.streaks.retries++]",
    to: "delaysMs[loop.streaks.retries]",
    caughtBy: "verify",
  },
  {
    name: "Spending between turns is not counted",
    file: "machines/loop/states.ts",
    from: '"usage.spent": { actions: "spend" },',
    to: "",
    caughtBy: "verify",
  },
  {
    name: "A reply grants 20 turns",
    file: "machines/goal/setup.ts",
    from: "Math.max(goal.limits.turns, goal.used.turns + 1)",
    to: "goal.used.turns + 20",
    caughtBy: "verify",
  },
  {
    name: "A stop leaves the user's own run going",
    file: "machines/goal/chart.ts",
    from: "entry: halt,",
    to: "",
    caughtBy: "verify",
  },
  {
    name: "A stale result is delivered",
    file: "machines/orchestrator.ts",
    from: "isStale(next.world, event) || ",
    to: "",
    caughtBy: "verify",
  },
  {
    name: "A scope that has ended still sends",
    file: "effects/scope.ts",
    from: "if (!life.signal.aborted) send(event);",
    to: "send(event);",
    caughtBy: "test/runner.test.ts",
  },
  {
    name: "Effects run before the save",
    file: "effects/runner.ts",
    from: "const next = step(this.#world, event);",
    to: "const next = step(this.#world, event); for (const effect of next.effects) if (effect.type === 'abortRun') this.#run(effect, this.#scope as OwnedScope);",
    caughtBy: "test/goal/brakes.test.ts",
  },
  {
    name: "A subscriber's error reaches the runner",
    file: "effects/runner.ts",
    from: "if (this.#failed.has(listener)) continue;",
    to: "throw error;",
    caughtBy: "test/runner.test.ts",
  },
  {
    name: "A review that fails is a pass",
    file: "effects/review/index.ts",
    from: '{ type: "review.failed", job, cause, message: messageOf(error) }',
    to: '{ type: "review.done", job, gaps: [] }',
    caughtBy: "test/goal/review.test.ts",
  },
  {
    name: "A check's pipeline passes on its last command",
    file: "machines/rules/strict-script.ts",
    from: "set -o pipefail",
    to: ":",
    caughtBy: "test/goal/binding.test.ts",
  },
];
