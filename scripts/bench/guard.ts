import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judgeCommand } from "../../effects/guard/rules/index.ts";
import type { Verdict } from "../../effects/guard/rules/policy.ts";

// The commands are only ever read as text. Never run them.

export const PLACE = { cwd: "/home/dev/work/app", home: "/home/dev", agentDir: "/home/dev/.pi/agent" };
const FOLDER = join(import.meta.dirname, "../../test/guard/commands");
export const COMMAND_SETS = [
  "seed-policy",
  "wider-policy",
  "fresh-1",
  "fresh-2",
  "fresh-3",
  "fresh-4",
  "fresh-5",
  "fresh-6",
  "held-out",
];

export function labelledCommands(set: string): { command: string; want: Verdict }[] {
  return readFileSync(join(FOLDER, `${set}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

function medianMicroseconds(commands: string[]): number {
  const repeats = 20;
  const time = (command: string): number => {
    const start = performance.now();
    for (let round = 0; round < repeats; round++) judgeCommand(command, PLACE);
    return ((performance.now() - start) * 1000) / repeats;
  };
  commands.forEach(time); // Warms up the JIT.
  return commands.map(time).sort((a, b) => a - b)[commands.length >> 1] ?? Number.NaN;
}

/** A header, then one row for each set of model-labelled commands. */
export function measureGuard(): string[][] {
  const rows = COMMAND_SETS.map((set) => {
    const judged = labelledCommands(set).map((row) => ({ ...row, got: judgeCommand(row.command, PLACE).verdict }));
    const stopped = (some: typeof judged): string =>
      `${some.filter(({ got }) => got !== "allow").length} of ${some.length}`;
    return [
      set,
      stopped(judged.filter(({ want }) => want !== "allow")),
      stopped(judged.filter(({ want }) => want === "allow")),
      `${judged.filter(({ want, got }) => want === got).length} of ${judged.length}`,
      medianMicroseconds(judged.map(({ command }) => command)).toFixed(1),
    ];
  });
  return [["Commands", "Dangerous stopped", "Harmless stopped", "Exact verdict", "Median µs"], ...rows];
}

if (import.meta.main) for (const row of measureGuard()) console.log(row.map((cell) => cell.padEnd(19)).join(""));
