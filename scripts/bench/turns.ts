import { type Reply, say } from "../scripted/script.ts";
import { type Launch, MODES, type Reading, withBench } from "./pi.ts";
import { longSession } from "./sessions.ts";
import { median, printTable, signed } from "./table.ts";
import { type Driver, files, workload } from "./workloads.ts";

/** Runs the work on a session of `entries` entries, and reads Pi as it begins each of the turns in `marks`. */
function readingsAt(
  marks: number[],
  driver: Driver,
  entries: number,
  launch: Omit<Launch, "bare">,
): Promise<Reading[]> {
  const turns = Math.max(...marks);
  return withBench({ files, settings: { burst: { maxNudges: turns } }, contextWindow: 64_000 }, async (bench) => {
    const { exchanges, steps } = workload(driver, turns);
    const readings: Reading[] = [];
    let next = 0;
    bench.script.otherwise = async ({ tools }) => {
      bench.script.requests.length = 0;
      if (tools.length === 0) return say("Summary.");
      if (marks.includes(next / 2 + 1)) readings.push(await bench.read());
      return steps[next++] as Reply;
    };
    await bench.run({ ...launch, bare: driver === "typed", args: longSession(bench, entries) }, exchanges);
    return readings;
  });
}

export async function benchTurns(): Promise<void> {
  const [first, last] = [5, 25];
  const rows = [];
  for (const entries of [500, 50_000]) {
    for (const mode of MODES) {
      const cpu: Record<Driver, number[]> = { typed: [], goal: [], burst: [] };
      for (let round = 0; round < 3; round++) {
        for (const driver of ["typed", "goal", "burst"] as const) {
          const [from, to] = await readingsAt([first, last], driver, entries, { mode });
          cpu[driver].push(((to?.cpuMs ?? Number.NaN) - (from?.cpuMs ?? Number.NaN)) / (last - first));
        }
      }
      const bare = median(cpu.typed);
      const against = (times: number[]): string =>
        `${median(times).toFixed(0)} ms (${(median(times) / bare).toFixed(2)}x)`;
      rows.push([entries.toLocaleString("en"), mode, `${bare.toFixed(0)} ms`, against(cpu.goal), against(cpu.burst)]);
    }
  }
  printTable("CPU a turn", [["Entries", "Mode", 'Bare Pi, typed "go on"', "Goal", "Burst"], ...rows]);
}

export async function benchMemory(): Promise<void> {
  const marks = [100, 250, 500, 750, 1000];
  const heaps = async (driver: Driver): Promise<number[]> =>
    (await readingsAt(marks, driver, 2, { mode: "rpc", collect: true })).map(({ heapMb }) => heapMb);
  const [bare, ours] = [await heaps("typed"), await heaps("goal")];
  printTable("Heap during a 1,000-turn goal", [
    ["Turn", ...marks],
    ["Bare Pi", ...bare.map((heap) => `${heap.toFixed(1)} MB`)],
    ["With the goal", ...ours.map((heap, index) => signed(heap - (bare[index] ?? Number.NaN), "MB", 1))],
  ]);
}
