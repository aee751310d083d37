import { rmSync } from "node:fs";
import { join } from "node:path";
import type { SandboxOptions } from "../scripted/sandbox.ts";
import type { Step } from "../scripted/script.ts";
import { type Bench, type Exchange, MODES, type Mode, withBench } from "./pi.ts";
import { longSession } from "./sessions.ts";
import { median, printTable } from "./table.ts";

export interface Feature {
  name: string;
  exchanges?: Exchange[];
  steps?: Step[];
  bare?: true;
  /** The session holds no paused goal. */
  noGoal?: true;
  /** Print mode refuses it, although it opens no dialog. */
  needsUi?: true;
  /** Where the TUI shows something else when it has finished. */
  onScreen?: string;
  sandbox?: SandboxOptions;
  args?: string[];
  /** Files that show that it did its work. */
  leaves?: string[];
  /** Not timed. Runs before each round. */
  prepare?(bench: Bench): void | Promise<void>;
}

const SIZES = [2000, 20_000];

/** CPU in Pi's process from the input to its result. Print mode has no start and end but the process's own. */
function measure(feature: Feature, mode: Mode, entries: number): Promise<number> {
  const { exchanges = [], steps = [], bare = false, noGoal, onScreen, sandbox = {}, args = [] } = feature;
  const shown = exchanges.map(
    ([input, finished, dialog]): Exchange => [input, (mode === "tui" && onScreen) || finished, dialog],
  );
  return withBench(sandbox, async (bench) => {
    const times = [];
    for (let round = 0; round < 3; round++) {
      await feature.prepare?.(bench);
      bench.script.steps.splice(0, Number.POSITIVE_INFINITY, ...steps);
      const session = longSession(bench, entries, !noGoal);
      const { ready, end } = await bench.run({ mode, bare, args: [...session, ...args] }, shown);
      // Throws if one is missing.
      for (const file of feature.leaves ?? []) rmSync(join(bench.cwd, file));
      times.push(end.cpuMs - (shown.length > 0 && ready ? ready.cpuMs : 0));
    }
    return median(times);
  });
}

export async function benchFeatures(title: string, features: Feature[]): Promise<void> {
  const rows = [];
  for (const feature of features) {
    const row = [feature.name];
    const needsUi = feature.needsUi || feature.exchanges?.some(([, , dialog]) => dialog);
    for (const mode of MODES) {
      const times = [];
      for (const entries of mode === "print" && needsUi ? [] : SIZES)
        times.push((await measure(feature, mode, entries)).toFixed(0));
      row.push(times.join(" / ") || "Needs a UI");
    }
    rows.push(row);
  }
  printTable(`${title}: CPU ms at 2,000 / 20,000 entries`, [
    ["Feature", "TUI", "RPC", "Print, whole process"],
    ...rows,
  ]);
}
