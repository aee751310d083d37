import type { AnyMachineSnapshot, MachineContext } from "xstate";
import { IDLE_NUDGES } from "../../machines/burst/chart.ts";
import { ALIKE_REFUSALS, REJECTIONS, TIMEOUTS } from "../../machines/goal/judgement.ts";
import { BLOCKED_TURNS, IDLE_TURNS } from "../../machines/goal/setup.ts";
import { BRAKES } from "../../machines/run/tally.ts";
import { type ChartName, initialWorld } from "../../machines/world.ts";
import { isLoop } from "./loops.ts";
import { CHECK, DEADLINE, DECISIONS, found, ID, WEAKENING } from "./samples.ts";

// The search forgets each chart's counters and text. This file declares the values that are put back before a
// transition: all that a guard can tell apart. A guard that reads any other field fails the check.

/** Values by path, as in `{ "streaks.idle": 3 }`. */
export type Fields = Record<string, unknown>;
/** Alternatives for fields that vary together. The first is the usual one, and the others say how they differ from it. */
export type Guess = Fields[];

interface Declaration {
  /** What is not forgotten, besides the job. */
  keep?(snapshot: AnyMachineSnapshot): MachineContext;
  guess?(snapshot: AnyMachineSnapshot): Guess[];
  /** Fields that need no guess: constants, and those that a step always sets before a guard reads them. */
  settled?: string[];
}

const either = (field: string, ...values: unknown[]): Guess => values.map((value) => ({ [field]: value }));

/** Some of everything is used, so that a reset shows. */
const PLENTY = {
  ...{ "used.turns": 1, "used.tokens": 1, "used.cost": 1, "used.ms": 1, since: 0 },
  ...{ "limits.turns": 20, "limits.tokens": 20, "limits.cost": 20, "limits.ms": 20 },
};

/** Plenty, and then for each limit the last of it and none. */
const BUDGETS: Guess = [
  PLENTY,
  ...["turns", "tokens", "cost"].flatMap((limit) => either(`limits.${limit}`, 2, 1)),
  { "limits.ms": 1 },
  // Events come at 0, so the last millisecond has passed since the clock was read.
  { "limits.ms": 2, since: -1 },
];

/** `idleTurns` in a row without tool work stop the workflow. */
function loop(idleTurns: number, budgets: (snapshot: AnyMachineSnapshot) => Guess = () => BUDGETS) {
  return {
    keep: ({ context: { wait } }) => ({ wait: wait && { until: wait.until && DEADLINE, why: "" } }),
    guess: (snapshot) => [budgets(snapshot), either("streaks.idle", 0, idleTurns), either("streaks.retries", 0, 1)],
    settled: ["stop"],
  } satisfies Declaration;
}

/** A check that failed at the start, none, one of the model's own, and one that passed at the start. */
const CHECKS: Guess = [
  { baseline: { snapshot: null }, checks: [CHECK] },
  { checks: [] },
  { checks: [{ ...CHECK, source: "model" }] },
  { checks: [{ ...CHECK, before: found("passed").runs[0]?.run }] },
];
const UNPREPARED = { baseline: null, checks: [] };

function checksIn(goal: AnyMachineSnapshot): Guess {
  if (goal.hasTag("preparing")) return [UNPREPARED, { checks: [{ ...CHECK, before: null, now: null }] }];
  // The rest of a turn comes after every check's first run.
  return goal.hasTag("in-turn") ? CHECKS : [...CHECKS, UNPREPARED];
}

/** What a claim's outcome depends on, beside what its checks and its review find. */
const CLAIMS: Guess = [
  { checksAreTheAsk: true },
  { checksAreTheAsk: false },
  { review: "never" },
  { review: "always" },
  { plan: { path: "plan.md", content: "", steps: [] } },
  { unbound: ["the tests"] },
  { notes: [{ at: 0, text: "And add the tax too." }] },
  { flaky: true },
  { gaps: ["Tax is not rounded."] },
  { toRestore: [WEAKENING] },
  { testsMayChange: true },
  { testsMayChange: true, review: "never" },
  {
    verdict: found("failed").verdict,
    "refusals.alike": ALIKE_REFUSALS - 1,
    "refusals.timeouts": TIMEOUTS - 1,
    "refusals.rejections": REJECTIONS - 1,
  },
];

/** No report, or the one that the model is about to repeat. */
const LAST_REPORTS: Guess = [
  { last: null },
  { last: { blockerKey: "", ...DECISIONS.continue } },
  { last: { nextAction: "", ...DECISIONS.blocked }, "streaks.blocked": BLOCKED_TURNS - 1 },
];

const goalLoop = loop(IDLE_TURNS);
const isVerifying = (goal: AnyMachineSnapshot): boolean => goal.matches("unfinished.active.turn.verifying");

function goalGuesses(goal: AnyMachineSnapshot): Guess[] {
  return [
    ...goalLoop.guess(goal),
    checksIn(goal),
    CLAIMS,
    LAST_REPORTS,
    either("streaks.silent", 0, 1),
    either("handedOffAt", null, PLENTY["used.turns"]),
    either("fresh", false, true),
  ];
}

/** A burst counts the nudge under way apart from the turns used, and never more than its limit. */
function burstBudgets(burst: AnyMachineSnapshot): Guess {
  const nudged = BUDGETS.map((budget) => ({ ...budget, nudges: budget["limits.turns"] === 1 ? 1 : 2 }));
  return burst.hasTag("in-turn") ? nudged : [...nudged, { nudges: 1 }];
}

const [FIRST, SECOND] = [ID, "next"].map((id) => ({ id, message: { title: "", text: "" } }));

const DECLARATIONS: Partial<Record<ChartName, Declaration>> = {
  run: {
    keep: (run) => ({ reportCameAlone: run.context.reportCameAlone || !run.matches({ running: "deciding" }) }),
    guess: () => [
      [0, BRAKES.requestsPerTurn].flatMap((requests) =>
        [false, true].map((worked) => ({ "tally.requests": requests, "tally.worked": worked })),
      ),
      [{}, { "tally.seen": [ID], "tally.repeats": BRAKES.repeats - 1 }],
      either("tally.failedReports", 0, BRAKES.failedReports - 1),
    ],
    settled: ["brakes"],
  },
  goal: {
    ...goalLoop,
    // A guard reads the cue as a turn ends. That step has set it, unless a claim was verified in between.
    keep: (goal) => ({
      ...goalLoop.keep(goal),
      id: goal.context.id && ID,
      cue: isVerifying(goal) ? goal.context.cue : "start",
    }),
    guess: goalGuesses,
  },
  burst: loop(IDLE_NUDGES, burstBudgets),
  handoff: { guess: () => [either("by", "user", "threshold", "plan")] },
  plan: { keep: (plan) => ({ draft: plan.context.job && { content: "", check: null, path: "" } }) },
  aside: {
    keep: (aside) => ({ promotions: aside.matches("empty") ? [] : [FIRST] }),
    guess: (aside) => [
      aside.matches("empty")
        ? either("promotions", [], [{ id: ID, message: null }])
        : either("promotions", [FIRST], [FIRST, SECOND]),
    ],
  },
};

/** More than any workflow allows. */
const MANY_IDLE_TURNS = 1000;
const BLANK = initialWorld();

/** A workflow with no entry gets the loop's values if it is built on the loop, and otherwise keeps only its job. */
const declarationOf = (chart: ChartName): Declaration =>
  DECLARATIONS[chart] ?? (isLoop(chart) ? loop(MANY_IDLE_TURNS) : {});

function kept(chart: ChartName, snapshot: AnyMachineSnapshot): MachineContext {
  const { context } = snapshot;
  return { ...("job" in context && { job: context.job }), ...declarationOf(chart).keep?.(snapshot) };
}

/** The context that stands for this snapshot's in the search. */
export function forget(chart: ChartName, snapshot: AnyMachineSnapshot): MachineContext {
  return { ...BLANK[chart].context, ...kept(chart, snapshot) };
}

/** What is guessed in this state, and the fields that are right without a guess. */
export function declaredFor(chart: ChartName, snapshot: AnyMachineSnapshot): { guesses: Guess[]; known: string[] } {
  const { guess, settled = [] } = declarationOf(chart);
  return { guesses: guess?.(snapshot) ?? [], known: [...Object.keys(kept(chart, snapshot)), ...settled] };
}
