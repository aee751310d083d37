import { isDeepStrictEqual } from "node:util";
import type { AnyMachineSnapshot } from "xstate";
import type { Goal } from "../../machines/goal/context.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { STOPS, type StopCause } from "../../machines/stops.ts";
import { type ChartName, initialWorld, type World, type WorldEvent } from "../../machines/world.ts";
import { applyPatch, diff } from "../../persistence/patch.ts";
import { fromRecord, toRecord } from "../../persistence/record.ts";
import { checkLoopStep, checkTally } from "./loop-invariants.ts";
import { isLoop } from "./loops.ts";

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

  const { checks, checksAreTheAsk, review, testsMayChange, plan, unbound, gaps } = before.context as Goal;
  const { weakened, edited, sameFiles } = event.verdict;
  if (weakened.length > 0 && !testsMayChange) return "a claim got past weakened checks that the user has not allowed";
  const showsProgress = checks.some(({ source, before: first }) => source !== "model" && first?.outcome === "failed");
  const hasDoubts = sameFiles || [weakened, edited, unbound, gaps].some((list) => list.length > 0);
  const isDue = !showsProgress || !checksAreTheAsk || plan !== null || review === "always" || hasDoubts;
  const endsUnverified = review === "never" && ["reported", "unreviewed"].includes(after.context.stop?.cause);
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
  if (step.chart === "run") return checkTally(step);
  return isLoop(step.chart) ? checkLoopStep(step) : undefined;
}

/** A limit or brake stops the work in this step. */
export function endsAtLimit({ before, after }: ChartStep): boolean {
  const { stop } = after.context;
  return Boolean(stop && stop !== before.context.stop && STOPS[stop.cause as StopCause].cutsShort);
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
