import type { AnyMachineSnapshot, MachineContext } from "xstate";
import { NO_GOAL } from "../../machines/goal/context.ts";
import { ALIKE_REFUSALS, REJECTIONS, TIMEOUTS } from "../../machines/goal/judgement.ts";
import { BLOCKED_TURNS, IDLE_TURNS } from "../../machines/goal/setup.ts";
import { BRAKES, NO_TALLY } from "../../machines/run/tally.ts";
import { type ChartName, initialWorld } from "../../machines/world.ts";
import { CHECK, DEADLINE, DECISIONS, found, ID, WEAKENING } from "./samples.ts";

// The search forgets each chart's counters and text. Before a transition it puts back every combination of the values
// that a guard can tell apart, and follows every result. So it sees all that the real chart can do, and a little more.

/** Alternatives for some of a context's fields. */
type Guess = MachineContext[];

interface Abstraction {
  /** What is not forgotten. */
  keep?(snapshot: AnyMachineSnapshot): MachineContext;
  guess?(snapshot: AnyMachineSnapshot): Guess[];
}

function combinations(guesses: Guess[]): MachineContext[] {
  return guesses.reduce((all, guess) => all.flatMap((one) => guess.map((other) => ({ ...one, ...other }))), [{}]);
}

const either = (field: string, ...values: unknown[]): Guess => values.map((value) => ({ [field]: value }));
const ticket = ({ context }: AnyMachineSnapshot) => ({ ticket: context.ticket && ID });

const TALLIES = combinations([
  either("requests", 0, BRAKES.requestsPerTurn),
  either("worked", false, true),
  [{}, { seen: [ID], repeats: BRAKES.repeats - 1 }],
  either("failedReports", 0, BRAKES.failedReports - 1),
]).map((tally) => ({ tally: { ...NO_TALLY, ...tally } }));

/** Some of everything is used, so that a reset shows. */
const USED = { turns: 1, tokens: 1, cost: 1, ms: 1, compactions: 1 };

/** Plenty, the last turn, no turn, the last token, no token. Cost and time end a goal the way that tokens do. */
const BUDGETS = [{}, { turns: 2 }, { turns: 1 }, { tokens: 2 }, { tokens: 1 }].map((tight) => ({
  used: USED,
  limits: { turns: 20, tokens: 20, cost: 20, ms: 20, ...tight },
}));

const PREPARED = { baseline: { snapshot: null } };
const CHECKED = { ...PREPARED, checks: [CHECK], checksAreTheAsk: true };

/** A check that failed at the start, or no check. */
const PROOFS = [CHECKED, PREPARED];

/** What a claim's outcome depends on, beside what its checks and its review find. */
const CLAIMS = [
  {},
  { review: "never" },
  { review: "always" },
  { checksAreTheAsk: false },
  { toRestore: [WEAKENING] },
  { testsMayChange: true },
  { testsMayChange: true, review: "never" },
  {
    verdict: found("failed").verdict,
    refusals: { alike: ALIKE_REFUSALS - 1, timeouts: TIMEOUTS - 1, rejections: REJECTIONS - 1 },
  },
];

/** Each brake is far from tripping, or about to. */
const STREAKS = combinations([either("idle", 0, IDLE_TURNS), either("silent", 0, 1), either("retries", 0, 1)]).flatMap(
  (streaks) => [
    { last: null, streaks: { ...streaks, blocked: 0 } },
    { last: { blockerKey: "", ...DECISIONS.continue }, streaks: { ...streaks, blocked: 0 } },
    { last: { nextAction: "", ...DECISIONS.blocked }, streaks: { ...streaks, blocked: BLOCKED_TURNS - 1 } },
  ],
);

/** A claim has had its say on all other streaks. */
const IDLE_OR_NOT = either("streaks", NO_GOAL.streaks, { ...NO_GOAL.streaks, idle: IDLE_TURNS });

function goalGuesses(goal: AnyMachineSnapshot): Guess[] {
  if (goal.matches({ unfinished: { paused: "rechecking" } })) return [BUDGETS, [CHECKED]];
  if (goal.hasTag("preparing")) return [BUDGETS, STREAKS];
  if (goal.context.ticket) return [BUDGETS, PROOFS, CLAIMS, IDLE_OR_NOT];
  // Only the model's turn reads the streaks, and only outside it may the checks have yet to run.
  return goal.hasTag("in-turn") ? [BUDGETS, PROOFS, STREAKS] : [BUDGETS, [...PROOFS, {}]];
}

const [FIRST, SECOND] = [ID, "next"].map((id) => ({ id, message: { title: "", text: "" } }));

const ABSTRACTIONS: Record<ChartName, Abstraction> = {
  run: {
    keep: (run) => ({ alone: run.context.alone || !run.matches({ running: "deciding" }) }),
    guess: () => [TALLIES],
  },
  goal: {
    keep: (goal) => ({
      ...ticket(goal),
      id: goal.context.id && ID,
      wait: goal.context.wait && { until: goal.context.wait.until && DEADLINE, why: "" },
    }),
    guess: goalGuesses,
  },
  burst: {
    // A burst starts with at least one nudge left: the settings allow no fewer.
    guess: (burst) => [
      [{ nudges: 1 }],
      either("limit", 15, 2, burst.matches({ on: "starting" }) ? 2 : 1),
      either("idle", 0, 1),
    ],
  },
  compaction: {},
  handoff: { guess: () => [either("by", "user", "threshold", "plan")] },
  plan: {
    keep: (plan) => ({ ...ticket(plan), draft: plan.context.ticket && { content: "", check: null, path: "" } }),
  },
  aside: {
    keep: (aside) => ({ promotions: aside.matches("empty") ? [] : [FIRST] }),
    guess: (aside) => [
      aside.matches("empty")
        ? either("promotions", [], [{ id: ID, message: null }])
        : either("promotions", [FIRST], [FIRST, SECOND]),
    ],
  },
  semantic: { keep: ticket },
};

const BLANK = initialWorld();

/** The context that stands for this snapshot's in the search. */
export function forget(chart: ChartName, snapshot: AnyMachineSnapshot): MachineContext {
  return { ...BLANK[chart].context, ...ABSTRACTIONS[chart].keep?.(snapshot) };
}

/** The contexts that a forgetful snapshot stands for. */
export function guessesOf(chart: ChartName, snapshot: AnyMachineSnapshot): MachineContext[] {
  return combinations([[snapshot.context], ...(ABSTRACTIONS[chart].guess?.(snapshot) ?? [])]);
}
