import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "../scripted/script.ts";
import { MODES, type Mode, type Reading, withBench } from "./pi.ts";
import { median, printTable, signed } from "./table.ts";

const PAIRS = { warm: 11, cold: 5 };

/** Until Pi takes input; in print mode, a whole run of one prompt. */
function pairs(mode: Mode, cache: keyof typeof PAIRS): Promise<[bare: Reading, ours: Reading][]> {
  return withBench({}, async ({ script, env, root, run }) => {
    script.otherwise = say("Hello.");
    const start = async (bare: boolean): Promise<Reading> => {
      // Node's compile cache and Pi's cache of compiled extensions both live in the temporary folder.
      if (cache === "cold") env.TMPDIR = mkdtempSync(join(root, "tmp-"));
      const { ready, end } = await run({ mode, bare, collect: true }, mode === "print" ? [["Hi", "Hello."]] : []);
      return ready ?? end;
    };
    // Only a Pi that exits in order writes its compile cache.
    env.TMPDIR = mkdtempSync(join(root, "tmp-"));
    await run({ mode: "print", bare: false, collect: true }, [["Hi", "Hello."]]);
    const readings: [Reading, Reading][] = [];
    for (let pair = 0; pair < PAIRS[cache]; pair++) readings.push([await start(true), await start(false)]);
    return readings;
  });
}

/** CPU over three seconds in which the TUI is left alone. */
function atRest(bare: boolean): Promise<number> {
  return withBench({}, async ({ script, run, read }) => {
    script.otherwise = say("Hello.");
    const { promise, resolve } = Promise.withResolvers<number>();
    await run({ mode: "tui", bare }, [["Hi", "Hello."]], async () => {
      await sleep(10_000);
      const before = await read();
      await sleep(3000);
      resolve((await read()).cpuMs - before.cpuMs);
    });
    return promise;
  });
}

export async function benchStartup(): Promise<void> {
  const rows = [];
  for (const mode of MODES) {
    const [warm, cold] = [await pairs(mode, "warm"), await pairs(mode, "cold")];
    const added = (readings: typeof warm, key: keyof Reading): number =>
      median(readings.map(([bare, ours]) => ours[key] - bare[key]));
    rows.push([
      mode,
      `${median(warm.map(([bare]) => bare.cpuMs)).toFixed(0)} ms`,
      signed(added(warm, "cpuMs"), "ms"),
      signed(added(cold, "cpuMs"), "ms"),
      signed(added(warm, "rssMb"), "MB", 1),
      signed(added(warm, "heapMb"), "MB", 1),
    ]);
  }
  printTable("Start-up", [
    ["Mode", "Bare Pi's CPU, warm", "Ours, warm", "Ours, cold", "Resident memory", "Heap"],
    ...rows,
  ]);
  console.log(
    `\nCPU in 3 s at rest in the TUI: ${(await atRest(false)).toFixed(1)} ms; bare Pi ${(await atRest(true)).toFixed(1)} ms.`,
  );
}
