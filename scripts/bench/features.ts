import { call, report, type Step, say } from "../scripted/script.ts";
import { type Exchange, MODES, type Mode, withBench } from "./pi.ts";
import { longSession } from "./sessions.ts";
import { median, printTable } from "./table.ts";

interface Feature {
  name: string;
  exchange?: Exchange;
  steps?: Step[];
  bare?: true;
  /** The session holds no paused goal. */
  noGoal?: true;
  /** Where the TUI shows something else when it has finished. */
  onScreen?: string;
}

const answer = say("The answer.");
const withShell: Omit<Feature, "name"> = {
  exchange: ["Look", "The answer."],
  steps: [call("bash", { command: "ls | grep -c x || true" }), answer],
};

const withLongShell: Omit<Feature, "name"> = {
  ...withShell,
  steps: [call("bash", { command: `true ${'|| echo "$HOME" a b c d '.repeat(4200)}` }), answer],
};

const FEATURES: Feature[] = [
  { name: "Bare Pi: open the session", bare: true },
  { name: "Open the session, restoring its goal" },
  { name: "Bare Pi: a prompt with one shell call", bare: true, ...withShell },
  { name: "The same, with guard and receipt", ...withShell },
  { name: "Bare Pi: the same with a 100 KB command", bare: true, ...withLongShell },
  { name: "The same, with guard and receipt", ...withLongShell },
  { name: "`/status`", exchange: ["/status", "Auto-compaction"] },
  { name: "`/goal` view", exchange: ["/goal", "working"] },
  {
    name: "`/goal resume` to a verified end",
    exchange: ["/goal resume --check true", "Goal verified"],
    steps: [report("complete")],
  },
  {
    name: "`/goal` with 32,000 characters, to its end",
    exchange: ["/goal @long.md --check true", "Goal verified"],
    steps: [report("complete")],
    noGoal: true,
  },
  { name: "`/goal` with a 5 MB file, refused", exchange: ["/goal @huge.md", "at most"] },
  { name: "`/go-on`", exchange: ["/go-on", "The answer."], steps: [answer] },
  { name: "`/plan`", exchange: ["/plan Look", "The answer."], steps: [answer] },
  { name: "`/handoff`", exchange: ["/handoff", "Handed off"], steps: [answer], onScreen: "edit summary" },
  { name: "`/btw`", exchange: ["/btw Why?", "The answer."], steps: [answer] },
  { name: "`/side`", exchange: ["/side Why?", "The answer."], steps: [answer] },
  { name: "`/semantic on`", exchange: ["/semantic on", "emantic mode"] },
  { name: "`/statecraft config`", exchange: ["/statecraft config", "keys."] },
  { name: "`/statecraft inspect`", exchange: ["/statecraft inspect", "127.0.0.1"] },
];

const files = { "long.md": "".padEnd(32_000, "Fix `src/cart.ts` as docs/spec.md says.\n"), "huge.md": "x".repeat(5e6) };
const SIZES = [2000, 20_000];

/** CPU in Pi's process from the input to its result. Print mode has no start and end but the process's own. */
function measure(
  { exchange, steps = [], bare, noGoal, onScreen }: Feature,
  mode: Mode,
  entries: number,
): Promise<number> {
  return withBench({ files }, async (bench) => {
    const times = [];
    for (let round = 0; round < 3; round++) {
      bench.script.steps.splice(0, Number.POSITIVE_INFINITY, ...steps);
      const exchanges: Exchange[] = exchange ? [[exchange[0], (mode === "tui" && onScreen) || exchange[1]]] : [];
      const { ready, end } = await bench.run(
        { mode, bare: bare ?? false, args: longSession(bench, entries, !noGoal) },
        exchanges,
      );
      times.push(end.cpuMs - (exchange && ready ? ready.cpuMs : 0));
    }
    return median(times);
  });
}

export async function benchFeatures(): Promise<void> {
  const rows = [];
  for (const feature of FEATURES) {
    const row = [feature.name];
    for (const mode of MODES) {
      const times = [];
      for (const entries of SIZES) times.push((await measure(feature, mode, entries)).toFixed(0));
      row.push(times.join(" / "));
    }
    rows.push(row);
  }
  printTable("Features: CPU ms at 2,000 / 20,000 entries", [
    ["Feature", "TUI", "RPC", "Print, whole process"],
    ...rows,
  ]);
}
