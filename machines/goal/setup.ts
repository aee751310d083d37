import { setup } from "xstate";
import { narrow, updater } from "../context.ts";
import type { Decision } from "../decision.ts";
import { declareEffects } from "../effects.ts";
import { spentBudget } from "../loop/limits.ts";
import { countIdleness, loopActions, loopGuards, recordStop } from "../loop/setup.ts";
import { clip } from "../rules/format.ts";
import { STOPS, type StopCause } from "../stops.ts";
import { type Examination, isFailure } from "./checks.ts";
import { type Goal, NO_GOAL } from "./context.ts";
import type { GoalEffects, GoalEvent } from "./events.ts";
import { ALIKE_REFUSALS, doubtsOf, REJECTIONS, TIMEOUTS, weakeningsOf } from "./judgement.ts";
import { editedTerms, resumedChecks } from "./rebinding.ts";
import { resumedLimits } from "./resuming.ts";

// The goal chart's vocabulary, besides the loop's: what its guards ask, and what its actions record.

export const BLOCKED_TURNS = 3;
export const IDLE_TURNS = 3;
const MAX_TEXT = 2000;
const MAX_NOTE = 8000;
const KEPT_VERDICTS = 8;

const update = updater<Goal, GoalEvent>();

function remembered({ status, evidence, nextAction = "", blockerKey = "" }: Decision): NonNullable<Goal["last"]> {
  const isForUser = status === "complete" || status === "ask";
  return {
    status,
    evidence: isForUser ? evidence.trim() : clip(evidence.trim(), MAX_TEXT),
    nextAction: clip(nextAction.trim(), MAX_TEXT),
    blockerKey: clip(blockerKey.trim().toLowerCase(), 120),
  };
}

function blockedStreak({ last, streaks }: Goal, decision: Decision): number {
  if (decision.status !== "blocked") return 0;
  return last?.blockerKey === remembered(decision).blockerKey ? streaks.blocked + 1 : 1;
}

function resumesByItself(event: GoalEvent): boolean {
  const { cause, autoResume } = narrow(event, "restored");
  return autoResume && cause !== "fork" && cause !== "damaged";
}

function isUnprepared({ baseline, checks }: Goal): boolean {
  return baseline === null || checks.some(({ before }) => before === null);
}

function ranTheseChecks({ checks }: Goal, { runs }: Examination): boolean {
  return runs.length === checks.length && runs.every(({ command }, index) => command === checks[index]?.command);
}

function keepVerdict(goal: Goal, { verdict, runs, snapshot }: Examination): void {
  let recovered = false;
  for (const [index, check] of goal.checks.entries()) {
    const latest = runs[index]?.run ?? null;
    recovered ||= isFailure(check.now) && !isFailure(latest);
    check.now = latest;
  }
  goal.flaky = verdict.sameFiles && (goal.flaky || recovered);
  goal.checkedOn = snapshot;
  goal.verdict = verdict;
  goal.verdicts = [...goal.verdicts, verdict.passed].slice(-KEPT_VERDICTS);
}

function countRefusal({ refusals, verdict: previous }: Goal, { verdict, runs }: Examination): void {
  const isAlike = verdict.sameFiles && verdict.summary === previous?.summary;
  refusals.alike = verdict.passed ? 0 : 1 + (isAlike ? refusals.alike : 0);
  if (runs.some(({ run }) => run.outcome === "timed-out")) refusals.timeouts++;
}

/** The weakenings that the user has not allowed. */
function forbidden(goal: Goal): string[] {
  return goal.testsMayChange ? [] : weakeningsOf(goal);
}

/** What each of the goal's own stops quotes. */
const DETAILS = {
  question: ({ last }) => last?.evidence ?? "",
  blocker: ({ last }) => last?.evidence ?? "",
  weakened: ({ checks, toRestore }) =>
    `${checks.length > 0 ? "the checks pass, but" : "the tests"} were weakened: ${toRestore.join("; ")}`,
  proven: ({ verdict, reviewed }) => `${verdict?.summary}${reviewed ? ", and a review found no gaps" : ""}`,
  "refused-alike": ({ verdict }) =>
    `${ALIKE_REFUSALS} claims in a row were refused with no file changed between: ${verdict?.summary}`,
  "check-timeout": ({ verdict }) => `a check timed out at ${TIMEOUTS} claims: ${verdict?.summary}`,
  rejected: ({ gaps }) => `the review rejected the work ${REJECTIONS} times: ${gaps.join("; ")}`,
} satisfies Partial<Record<StopCause, (goal: Goal) => string>>;

export const stopQuoting = (cause: keyof typeof DETAILS) => ({ type: "stopQuoting", params: cause }) as const;

function recordNoDecision(goal: Goal, event: GoalEvent): void {
  countIdleness(goal, "worked" in event && event.worked);
  goal.streaks.blocked = 0;
  goal.used.turns++;
}

export const goalSetup = setup({
  types: { context: {} as Goal, events: {} as GoalEvent },
  guards: {
    ...loopGuards(IDLE_TURNS),
    handoffBy: ({ event }, by: "threshold" | "user") => narrow(event, "handoff.start").by === by,
    reports: ({ event }, status: Decision["status"]) => narrow(event, "turn.decided").decision.status === status,
    blockedForGood: ({ context, event }) =>
      blockedStreak(context, narrow(event, "turn.decided").decision) >= BLOCKED_TURNS,
    repeatsItself: ({ context: { last }, event }) => {
      const { status, evidence, nextAction } = remembered(narrow(event, "turn.decided").decision);
      return (
        status === "continue" && last?.status === status && last.evidence === evidence && last.nextAction === nextAction
      );
    },
    alreadyReminded: ({ context }) => context.streaks.silent > 0,
    budgetIsSpent: ({ context }) => spentBudget(context) !== null,
    cameLate: ({ event }) => Boolean(narrow(event, "user.message").late),
    askedToWait: ({ context }) => context.cue === "wake",
    changesProofs: ({ event }) => {
      const { checks, testsMayChange } = narrow(event, "goal.resume").changes ?? {};
      return Boolean(checks ?? testsMayChange);
    },
    unprepared: ({ context }) => isUnprepared(context),
    worthRechecking: ({ context }) =>
      Boolean(context.stop && STOPS[context.stop.cause].cutsShort) &&
      context.checks.length > 0 &&
      !isUnprepared(context),
    forThisGoal: ({ context, event }) => "id" in event && event.id === context.id,
    forTheseChecks: ({ context, event }) => {
      const checked = narrow(event, "goal.checked");
      return checked.id === context.id && ranTheseChecks(context, checked);
    },
    keepsTimingOut: ({ context }) => context.refusals.timeouts >= TIMEOUTS,
    refusedAlike: ({ context }) => context.refusals.alike >= ALIKE_REFUSALS,
    proofFails: ({ context }) => !context.verdict?.passed,
    stillWeakened: ({ context }) => forbidden(context).some((what) => context.toRestore.includes(what)),
    weakened: ({ context }) => forbidden(context).length > 0,
    beyondDoubt: ({ context }) => doubtsOf(context).length === 0,
    reviewIsOff: ({ context }) => context.review === "never",
    reviewPassed: ({ context }) => context.gaps.length === 0,
    rejectedForGood: ({ context }) => context.refusals.rejections >= REJECTIONS,
    resumesByItself: ({ event }) => resumesByItself(event),
    keepsWaiting: ({ event }) => narrow(event, "restored").cause === "reload" || resumesByItself(event),
    arriving: ({ event }) => narrow(event, "restored").cause === "handoff",
    targetMissing: ({ event }) => narrow(event, "restored").targetMissing,
    carriesOn: ({ event }) => narrow(event, "handoff.abandoned").carryOn,
  },
  actions: {
    ...declareEffects<GoalEffects>("prepareGoal", "showChecks", "runProofs", "reviewClaim", "recheck", "setTimer"),
    ...loopActions("goal"),
    begin: update((goal, event) => Object.assign(goal, NO_GOAL, narrow(event, "goal.start").spec)),
    forget: update((goal) => Object.assign(goal, NO_GOAL)),
    edit: update((goal, event) => {
      const { terms } = narrow(event, "goal.edit");
      Object.assign(goal, editedTerms(terms, goal), { verdict: null, verdicts: [] });
    }),
    setLimits: update((goal, event) => {
      const { limits, changes } = narrow(event, "goal.resume");
      const checks = changes?.checks && {
        checks: resumedChecks(changes.checks, goal.checks),
        verdict: null,
        verdicts: [],
      };
      Object.assign(goal, changes, checks, { limits: resumedLimits(goal, limits) });
    }),
    // The user's reply is a request of their own, so it brings the turn that it needs.
    grantReplyTurn: update((goal) => {
      goal.limits.turns = Math.max(goal.limits.turns, goal.used.turns + 1);
    }),
    startAfresh: update((goal) =>
      Object.assign(goal, { streaks: NO_GOAL.streaks, refusals: NO_GOAL.refusals, last: null }),
    ),
    stopQuoting: update((goal, { at }, cause: keyof typeof DETAILS) =>
      recordStop(goal, cause, DETAILS[cause](goal), at),
    ),
    stopOnRestore: update((goal, event) => recordStop(goal, narrow(event, "restored").cause, "", event.at)),
    stopUnreviewed: update((goal, event) => {
      const { cause, message, at } = narrow(event, "review.failed");
      recordStop(goal, cause, clip(message, MAX_TEXT), at);
    }),
    endUnverified: update((goal, { at }) =>
      recordStop(goal, goal.checks.length > 0 ? "unreviewed" : "reported", "", at),
    ),

    useTurn: update((goal) => goal.used.turns++),
    // A new session restarts the brakes, so a turn gets one free handoff and each further one uses a turn.
    countHandoff: update((goal) => {
      if (goal.handedOffAt === goal.used.turns) goal.used.turns++;
      goal.handedOffAt = goal.used.turns;
    }),
    countCompaction: update((goal) => goal.used.compactions++),
    note: update(({ notes, stop }, event) => {
      const { text: whole, late } = narrow(event, "user.message");
      const text = clip(whole, MAX_NOTE);
      // A message that was saved from Pi's queue comes again when Pi delivers it.
      if (notes.some((note) => note.wasQueued && note.text === text)) return;
      notes.push({ at: event.at, text, ...(late ? { wasQueued: true } : { isReply: !!stop }) });
    }),

    recordDecision: update((goal, event) => {
      const { decision, worked } = narrow(event, "turn.decided");
      const idle = worked ? 0 : goal.streaks.idle + (decision.status === "wait" ? 0 : 1);
      goal.streaks = { idle, silent: 0, blocked: blockedStreak(goal, decision), retries: 0 };
      goal.last = remembered(decision);
      goal.cue = decision.status === "wait" ? "wake" : "continue";
      if (goal.plan && decision.step)
        goal.step = Math.min(Math.max(1, Math.round(decision.step)), goal.plan.steps.length);
    }),
    countOverlongTurn: update(recordNoDecision),
    countSilentTurn: update((goal, event) => {
      recordNoDecision(goal, event);
      goal.streaks.silent++;
    }),

    keepFirstRuns: update((goal, event) => {
      const { checks, snapshot } = narrow(event, "goal.prepared");
      goal.checks = goal.checks.map((check) => checks.find(({ command }) => command === check.command) ?? check);
      goal.baseline ??= { snapshot };
      goal.checkedOn = snapshot;
    }),
    addCheck: update(({ checks }, event) => {
      const { check } = narrow(event, "goal.checkAdded");
      if (!checks.some(({ command }) => command === check.command)) checks.push(check);
    }),
    keepVerdict: update((goal, event) => "verdict" in event && keepVerdict(goal, event)),
    countRefusal: update((goal, event) => countRefusal(goal, narrow(event, "proof.done"))),
    demandRestoring: update((goal) => Object.assign(goal, { toRestore: forbidden(goal) })),
    keepGaps: update((goal, event) => {
      goal.gaps = narrow(event, "review.done").gaps;
      if (goal.gaps.length > 0) goal.refusals.rejections++;
    }),
    endReviewed: update((goal, { at }) => {
      goal.reviewed = true;
      if (goal.checks.length > 0) recordStop(goal, "proven", DETAILS.proven(goal), at);
      else recordStop(goal, "reviewed", "", at);
    }),

    waitAsAsked: update((goal, event) => {
      const { waitSeconds = 0 } = narrow(event, "turn.decided").decision;
      goal.wait = { until: event.at + Math.ceil(waitSeconds * 1000), why: goal.last?.evidence ?? "" };
    }),
  },
});
