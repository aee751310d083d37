import { call, type Reply, report, say } from "../scripted/script.ts";
import type { Exchange } from "./pi.ts";

// The same work three ways: each turn is one read of 1 KB and a short report.

export type Driver = "typed" | "goal" | "burst";

export const files = { "notes.txt": "All work and no play makes a dull module.\n".repeat(25).slice(0, 1024) };

/** A project whose check fails until the fix is made. */
export const failing = {
  files: {
    "cart.txt": "broken\n",
    "check.sh": 'grep -q fixed cart.txt || { echo "FAIL total: expected 19.99, got 19"; exit 1; }\n',
  },
  option: '--check "sh check.sh"',
  fix: call("write", { path: "cart.txt", content: "fixed\n" }),
};

export const OBJECTIVE = "Review every module of the checkout for rounding errors, and fix each one that you find. "
  .repeat(3)
  .slice(0, 200);

export interface Task {
  objective?: string;
  /** The goal has the check of `failing`, and the last turn makes the fix instead of a read. */
  checked?: boolean;
}

export function workload(
  driver: Driver,
  turns: number,
  { objective = OBJECTIVE, checked = false }: Task = {},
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
  const goal: Exchange = checked
    ? [`/goal --turns ${turns} ${failing.option} ${objective}`, "Goal verified"]
    : [`/goal --turns ${turns} ${objective}`, "Goal reviewed"];
  const exchanges: Record<Driver, Exchange[]> = {
    typed: [first as Exchange, ...rest],
    goal: [goal],
    burst: [first as Exchange, ["/go-on mode", "Go-on stopped"]],
  };
  return {
    exchanges: exchanges[driver],
    steps: numbers.flatMap((turn) => [
      checked && turn === turns ? failing.fix : call("read", { path: "notes.txt" }),
      ending(turn),
    ]),
  };
}
