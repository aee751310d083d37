import type { Exploration, Violation } from "./explore.ts";
import { INVARIANTS } from "./invariants.ts";

function violationText({ invariant, message, path }: Violation): string {
  const width = Math.max(...path.map(({ move }) => move.length));
  const lines = path.map(({ move, result }, index) =>
    `${String(index + 1).padStart(4)}. ${move.padEnd(width)}  ${result}`.trimEnd(),
  );
  return [`✗ Invariant ${invariant}: ${INVARIANTS[invariant - 1]}.`, `  Here ${message}:`, ...lines].join("\n");
}

/** What `npm run verify` prints and exits with. */
export function report(found: Exploration, seconds: number): { text: string; exitCode: number } {
  const problems = [
    ...found.violations.map(violationText),
    ...found.undeclared.map((read) => `✗ No declared values: ${read}. Add them in scripts/verify/guesses.ts.`),
    ...found.unreachable.map((id) => `✗ Unreachable state: ${id}`),
    ...found.neverTaken.map((id) => `✗ Never taken: ${id}`),
  ];
  const [states, edges] = [found.states, found.edges].map((count) => count.toLocaleString("en"));
  const passed = `✓ All ${INVARIANTS.length} invariants hold. Every state is reached and every transition taken.`;
  return {
    text: [
      `${states} states, ${edges} edges, ${seconds.toFixed(1)} s`,
      ...(problems.length > 0 ? problems : [passed]),
    ].join("\n"),
    exitCode: problems.length > 0 ? 1 : 0,
  };
}
