import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import manifest from "../../package.json" with { type: "json" };
import { packageRoot } from "../../persistence/resources.ts";
import { say } from "../scripted/script.ts";
import { type Launch, MODES, type Mode, type Reading, withBench } from "./pi.ts";
import { median, printTable, signed } from "./table.ts";

const ROUNDS = { warm: 21, cold: 7 };
const EMPTY = ["-e", "empty.ts"];
const { skills, prompts, themes } = manifest.pi;
const RESOURCES = Object.entries({ skill: skills, "prompt-template": prompts, theme: themes }).flatMap(
  ([flag, files]) => files.flatMap((file) => [`--${flag}`, join(packageRoot, file)]),
);

/** The first two show what Pi itself spends on loading any package like ours. */
const LOADED: [name: string, launch: Omit<Launch, "mode">][] = [
  ["An empty extension", { bare: true, args: EMPTY }],
  ["That, with our skills, prompts and themes", { bare: true, args: [...EMPTY, ...RESOURCES] }],
  ["pi-statecraft", { bare: false }],
];

/** Each round reads bare Pi, then each of `LOADED`: when Pi takes input, or in print mode after one prompt. */
function rounds(mode: Mode, cache: keyof typeof ROUNDS): Promise<Reading[][]> {
  return withBench({ files: { "empty.ts": "export default () => {};" } }, async ({ script, env, root, run }) => {
    script.otherwise = say("Hello.");
    async function round(mode: Mode): Promise<Reading[]> {
      const readings = [];
      for (const launch of [{ bare: true }, ...LOADED.map(([, launch]) => launch)]) {
        // Node's compile cache, ours, and Pi's cache of compiled extensions all live in the temporary folder.
        if (cache === "cold" || !env.TMPDIR) env.TMPDIR = mkdtempSync(join(root, "tmp-"));
        const { ready, end } = await run(
          { ...launch, mode, collect: true },
          mode === "print" ? [["Hi", "Hello."]] : [],
        );
        readings.push(ready ?? end);
      }
      return readings;
    }
    // Only a Pi that exits in order writes its compile cache.
    await round("print");
    const all = [];
    while (all.length < ROUNDS[cache]) all.push(await round(mode));
    return all;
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
    const [warm, cold] = [await rounds(mode, "warm"), await rounds(mode, "cold")];
    const figures = (index: number): number[] =>
      (
        [
          [warm, "cpuMs"],
          [cold, "cpuMs"],
          [warm, "rssMb"],
        ] as const
      ).map(([all, key]) =>
        median(all.map((round) => (round[index]?.[key] ?? Number.NaN) - (index && (round[0]?.[key] ?? Number.NaN)))),
      );
    rows.push([mode, "Bare Pi", ...figures(0).map((figure) => figure.toFixed(0)), ""]);
    const [bareWarm = Number.NaN] = figures(0);
    for (const [index, [name]] of LOADED.entries()) {
      const added = figures(index + 1);
      const share = `${((100 * (added[0] ?? Number.NaN)) / bareWarm).toFixed(0)}%`;
      rows.push(["", name, ...added.map((figure) => signed(figure, "").trim()), share]);
    }
  }
  printTable("Start-up", [
    ["Mode", "Loaded", "Warm, CPU ms", "Cold, CPU ms", "Resident MB", "Warm, over bare"],
    ...rows,
  ]);
  console.log(
    `\nCPU in 3 s at rest in the TUI: ${(await atRest(false)).toFixed(1)} ms; bare Pi ${(await atRest(true)).toFixed(1)} ms.`,
  );
}
