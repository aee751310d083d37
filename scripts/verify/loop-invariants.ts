import type { AnyMachineSnapshot } from "xstate";
import type { Loop } from "../../machines/loop/context.ts";
import { BRAKES } from "../../machines/run/tally.ts";
import type { WorldEvent } from "../../machines/world.ts";
import type { ChartStep, Flaw } from "./chart-invariants.ts";

// Invariants 3, 5 and 12 on the counters. What is left is worked out here, so a fault in `limits.ts` cannot hide itself.

type Left = [turns: number, tokens: number, cost: number, ms: number];

function leftOf({ context }: AnyMachineSnapshot): Left {
  const { limits, used } = context as Loop;
  return (["turns", "tokens", "cost", "ms"] as const).map((name) => (limits[name] ?? Infinity) - used[name]) as Left;
}

const isSpent = (snapshot: AnyMachineSnapshot): boolean => Math.min(...leftOf(snapshot)) <= 0;
const isOn = (snapshot: AnyMachineSnapshot): boolean => snapshot.hasTag("loop");
const isBilled = (snapshot: AnyMachineSnapshot): boolean => isOn(snapshot) || snapshot.matches("unfinished.suspended");
const staysOn = ({ before, after }: ChartStep): boolean => isOn(before) && isOn(after);
const takesTurn = ({ before, after }: ChartStep): boolean => !before.hasTag("in-turn") && after.hasTag("in-turn");
const isReply = (step: ChartStep): boolean => step.event.type === "user.message" && takesTurn(step);
const isCommand = ({ chart, event }: ChartStep, ...verbs: string[]): boolean =>
  verbs.some((verb) => event.type === `${chart}.${verb}`);
const rise = ({ before, after }: ChartStep, counter: (loop: Loop & { nudges?: number }) => number): number =>
  counter(after.context) - counter(before.context);

/** A burst counts a turn as a nudge when it begins, and as used when it ends. */
const usesTurn = (step: ChartStep): boolean => rise(step, ({ used, nudges = 0 }) => used.turns + nudges) > 0;

/** The events that it would be a fault to ignore in this state, so they are checked even with no transition. */
export function mustBeHeardIn(snapshot: AnyMachineSnapshot): string[] {
  if (snapshot.matches("running")) return ["request.starting"];
  return isBilled(snapshot) ? ["usage.spent", "turn.requesting", "turn.overlong", "turn.looping"] : [];
}

function grantFlaw(step: ChartStep): string | false {
  const { chart, before, event, after } = step;
  if (isCommand(step, "start", "resume", "clear")) return false;
  const most = leftOf(before);
  // A reply brings the one turn that it needs.
  if (isReply(step)) most[0] = Math.max(most[0], 1);
  if (leftOf(after).some((left, index) => left > (most[index] ?? 0)))
    return `${event.type} added to the ${chart}'s budget`;

  const reviews = event.type === "review.requesting" && after.hasTag("reviewing");
  const goesOn = reviews || (event.type === "turn.granted" && takesTurn(step));
  return goesOn && isSpent(before) && `the ${chart} went on with nothing left of its budget`;
}

function requestFlaw(step: ChartStep): string | false {
  const { chart, before, event, after } = step;
  if (event.type === "usage.spent" && isBilled(before)) {
    const [tokens, cost] = [rise(step, ({ used }) => used.tokens), rise(step, ({ used }) => used.cost)];
    return (tokens !== event.tokens || cost !== event.cost) && `the ${chart} did not count what a request spent`;
  }
  if (!staysOn(step)) return false;
  if (event.type === "turn.looping") return `the ${chart} went on although the model is in a loop`;
  if (event.type !== "turn.requesting") return false;
  const isOutOfTime = leftOf(after)[3] <= event.at - after.context.since;
  return (isSpent(after) || isOutOfTime) && `a request was made with nothing left of the ${chart}'s budget`;
}

/** Each way round the loop must use up a turn or a retry, and only an answer may give the retries back. */
function cycleFlaw(step: ChartStep): string | false {
  const { chart, before, event, after } = step;
  if (!staysOn(step) || isCommand(step, "start", "resume", "edit")) return false;
  const retries = rise(step, ({ streaks }) => streaks.retries);
  const isAnswer = event.type === "turn.decided" || (event.type === "usage.spent" && event.answered);
  if (retries < 0 && !isAnswer) return `${event.type} gave the ${chart} its retries back`;

  const leavesTurn = before.hasTag("in-turn") && !after.hasTag("in-turn");
  if (event.type === "turn.failed") {
    const triesAgain = leavesTurn || after.value !== before.value || retries > 0;
    const isBounded = retries > 0 && after.context.streaks.retries <= event.failure.delaysMs.length;
    return triesAgain && !isBounded && `the ${chart} tries again without using up a retry`;
  }
  if (event.type === "handoff.start" && event.by === "threshold" && "handedOffAt" in after.context) {
    const hadFreeOne = before.context.handedOffAt === before.context.used.turns;
    const isNoted = after.context.handedOffAt === after.context.used.turns;
    return !(isNoted && (usesTurn(step) || !hadFreeOne)) && "a second handoff in one turn did not use up a turn";
  }
  // A turn is lost only to a stop, and restored only by the user, so neither can come round by itself.
  const endsTurn = event.type === "turn.overlong" || (leavesTurn && !["turn.lost", "restored"].includes(event.type));
  return endsTurn && !isSpent(before) && !usesTurn(step) && `a turn of the ${chart} was not counted`;
}

export function checkLoopStep(step: ChartStep): Flaw | undefined {
  if (isReply(step) && isSpent(step.after))
    return { invariant: 3, message: `a reply makes a request with the ${step.chart}'s budget spent` };
  const granted = grantFlaw(step);
  if (granted) return { invariant: 5, message: granted };
  const uncounted = requestFlaw(step) || cycleFlaw(step);
  return uncounted ? { invariant: 12, message: uncounted } : undefined;
}

/** The run chart counts the requests of a turn, and ends the turn when they are too many. */
export function checkTally({ before, event, after, actions }: ChartStep): Flaw | undefined {
  if (event.type !== "request.starting" || !before.matches("running")) return;
  const endsTurn = actions.some(({ params }) => (params as WorldEvent | undefined)?.type === "turn.overlong");
  const [had, has] = [before.context.tally.requests, after.context.tally.requests];
  if (!endsTurn && (has <= had || has > BRAKES.requestsPerTurn))
    return { invariant: 12, message: "a request did not count towards the end of its turn" };
}
