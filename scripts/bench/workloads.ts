import { call, type Reply, report, say } from "../scripted/script.ts";
import type { Exchange } from "./pi.ts";

// The same work three ways: each turn is one read of 1 KB and a short report.

export type Driver = "typed" | "goal" | "burst";

export const files = { "notes.txt": "All work and no play makes a dull module.\n".repeat(25).slice(0, 1024) };

export const OBJECTIVE = "Review every module of the checkout for rounding errors, and fix each one that you find. "
  .repeat(3)
  .slice(0, 200);

export function workload(
  driver: Driver,
  turns: number,
  objective = OBJECTIVE,
): { exchanges: Exchange[]; steps: Reply[] } {
  const numbers = Array.from({ length: turns }, (_, index) => index + 1);
  const finding = (turn: number): string => `Module ${turn} rounds correctly.`;
  const nextAction = "Review the next module.";
  const ending = (turn: number): Reply => {
    if (driver === "goal")
      return report(turn === turns ? "complete" : "continue", finding(turn), turn === turns ? {} : { nextAction });
    return say(`${finding(turn)} ${turn === turns ? "All done." : `Next: ${nextAction}`}`);
  };
  const [first, ...rest] = numbers.map((turn): Exchange => [turn === 1 ? objective : "go on", finding(turn)]);
  const exchanges: Record<Driver, Exchange[]> = {
    typed: [first as Exchange, ...rest],
    goal: [[`/goal --turns ${turns} ${objective}`, "reported done"]],
    burst: [first as Exchange, ["/go-on mode", "Go-on stopped"]],
  };
  return {
    exchanges: exchanges[driver],
    steps: numbers.flatMap((turn) => [call("read", { path: "notes.txt" }), ending(turn)]),
  };
}
