import { isDeepStrictEqual } from "node:util";
import type { AnyMachineSnapshot } from "xstate";
import type { Burst } from "../../machines/burst/chart.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { type ChartName, initialWorld, type World, type WorldEvent } from "../../machines/world.ts";
import { applyPatch, diff } from "../../persistence/patch.ts";
import { fromRecord, toRecord } from "../../persistence/record.ts";

// The parts of the invariants that are about a chart's data. They see each transition before its counters are forgotten.

export interface Flaw {
  invariant: number;
  message: string;
}

export interface ChartStep {
  chart: ChartName;
  before: AnyMachineSnapshot;
  event: WorldEvent;
  after: AnyMachineSnapshot;
  actions: { type: string; params?: unknown }[];
}

/** What is left of each allowance, turns first. */
function leftOf(chart: ChartName, { context }: AnyMachineSnapshot): [turns: number, ...others: number[]] {
  if (chart === "burst") return [(context as Burst).limit - (context as Burst).nudges];
  const { limits, used } = context as Goal;
  const others = (["tokens", "cost", "ms"] as const).map((name) => (limits[name] ?? Infinity) - used[name]);
  return [limits.turns - used.turns, ...others];
}

function usersOwn({ before, event: { type } }: ChartStep): boolean {
  if (type === "user.message") return before.matches({ unfinished: "asking" });
  return ["goal.start", "goal.resume", "goal.clear", "burst.start"].includes(type);
}

function budgetFlaw(step: ChartStep): string | false {
  const { chart, before, event, after } = step;
  const [had, has] = [leftOf(chart, before), leftOf(chart, after)];
  const [hadTurn, hasTurn] = [before.hasTag("in-turn"), after.hasTag("in-turn")];
  if (has.some((left, index) => left > (had[index] ?? 0)) && !usersOwn(step))
    return `${event.type} added to the ${chart}'s budget`;

  // A goal pays for a turn as it ends, and a burst as it begins.
  const granted = event.type === "turn.granted" && !hadTurn && hasTurn;
  const ended =
    ["turn.decided", "turn.ended", "proof.done", "review.done", "review.failed"].includes(event.type) &&
    hadTurn &&
    !hasTurn;
  const pays = (chart === "goal" ? ended : granted) || (event.type === "turn.overlong" && hadTurn && hasTurn);
  if (pays && has[0] === had[0]) return `a turn of the ${chart} was not counted`;

  const reviews =
    event.type === "review.requesting" && event.ticket === before.context.ticket && after.hasTag("reviewing");
  const goesOn = granted || reviews || (chart === "goal" && event.type === "turn.requesting" && hadTurn && hasTurn);
  return goesOn && Math.min(...had) <= 0 && `the ${chart} went on with nothing left of its budget`;
}

function proofFlaw({ before, event, after }: ChartStep): string | false {
  const reaches = (is: (goal: AnyMachineSnapshot) => boolean): boolean => !is(before) && is(after);
  const completes = reaches((goal) => goal.matches("complete")) && event.type !== "goal.close";
  if (!completes && !reaches((goal) => goal.hasTag("reviewing"))) return false;
  if (before.hasTag("reviewing"))
    return (
      !(event.type === "review.done" && event.gaps.length === 0) &&
      "the goal is complete, and its review has not passed"
    );
  if (event.type !== "proof.done" || !event.verdict.passed) return "a claim got past proofs that have not passed";

  const { checks, checksAreTheAsk, review, testsMayChange } = before.context as Goal;
  const { weakened, edited } = event.verdict;
  if (weakened.length > 0 && !testsMayChange) return "a claim got past weakened checks that the user has not allowed";
  const isDue = checks.length === 0 || !checksAreTheAsk || review === "always" || weakened.length + edited.length > 0;
  const endsUnverified = review === "never" && after.context.stop?.cause === "reported";
  return completes && isDue && !endsUnverified && "the goal is complete without the review that was due";
}

function weakensChecks({ before, event, after }: ChartStep): boolean {
  if (["goal.start", "goal.resume", "goal.edit", "goal.clear"].includes(event.type)) return false;
  const [had, has] = [before.context as Goal, after.context as Goal];
  const dropped = had.checks.some(({ command }) => !has.checks.some((check) => check.command === command));
  return dropped || has.testsMayChange !== had.testsMayChange || has.review !== had.review;
}

export function checkChartStep(step: ChartStep): Flaw | undefined {
  const unproven = step.chart === "goal" && proofFlaw(step);
  if (unproven) return { invariant: 6, message: unproven };
  if (step.chart === "goal" && weakensChecks(step))
    return { invariant: 11, message: `${step.event.type} removed or weakened a check` };
  const message = (step.chart === "goal" || step.chart === "burst") && budgetFlaw(step);
  return message ? { invariant: 5, message } : undefined;
}

export function endsAtLimit({ after, actions }: ChartStep): boolean {
  const stops = actions.some(({ type, params }) => type === "tell" && (params as WorldEvent).type === "work.stopped");
  return stops && /limit$/.test(after.context.stop?.cause);
}

const BLANK = initialWorld();

/** `after` as it comes back from a session file that held `before`, and then the change. */
export function throughFile(chart: ChartName, after: AnyMachineSnapshot, before: AnyMachineSnapshot = BLANK[chart]) {
  const [saved, next] = [before, after].map((snapshot) => toRecord({ ...BLANK, [chart]: snapshot } as World));
  const [record, patch] = JSON.parse(JSON.stringify([saved, diff(saved, next)]));
  applyPatch(record, patch);
  return fromRecord(record)[chart] as AnyMachineSnapshot;
}

export function checkSaving({ chart, before, after }: ChartStep): Flaw | undefined {
  if (chart === "run") return;
  try {
    const { value, context } = throughFile(chart, after, before);
    if (!isDeepStrictEqual([value, context], [after.value, after.context])) throw new Error("it comes back changed");
  } catch (error) {
    return { invariant: 10, message: `the ${chart} does not survive saving: ${messageOf(error)}` };
  }
}
