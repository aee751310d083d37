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
  actions: { type: string }[];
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
  const ended = ["turn.decided", "turn.ended", "proof.done"].includes(event.type) && hadTurn && !hasTurn;
  const pays = (chart === "goal" ? ended : granted) || (event.type === "turn.overlong" && hadTurn && hasTurn);
  if (pays && has[0] === had[0]) return `a turn of the ${chart} was not counted`;

  const goesOn = granted || (chart === "goal" && event.type === "turn.requesting" && hadTurn && hasTurn);
  return goesOn && Math.min(...had) <= 0 && `the ${chart} went on with nothing left of its budget`;
}

function unproven({ before, event, after }: ChartStep): boolean {
  const { check, file } = before.context as Goal;
  if (before.matches("complete") || !after.matches("complete") || !(check ?? file)) return false;
  return !(event.type === "goal.close" || (event.type === "proof.done" && event.verdict.passed));
}

export function checkChartStep(step: ChartStep): Flaw | undefined {
  if (step.chart === "goal" && unproven(step))
    return { invariant: 6, message: "the goal is complete, and its proof has not passed" };
  const message = (step.chart === "goal" || step.chart === "burst") && budgetFlaw(step);
  return message ? { invariant: 5, message } : undefined;
}

export function endsAtLimit({ after, actions }: ChartStep): boolean {
  return actions.some(({ type }) => type === "announce") && /limit$/.test(after.context.stop?.cause);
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
  if (chart === "turn") return;
  try {
    const { value, context } = throughFile(chart, after, before);
    if (!isDeepStrictEqual([value, context], [after.value, after.context])) throw new Error("it comes back changed");
  } catch (error) {
    return { invariant: 10, message: `the ${chart} does not survive saving: ${messageOf(error)}` };
  }
}
