import { plural } from "../rules/format.ts";
import { type Check, nameOf } from "./checks.ts";
import type { Goal } from "./context.ts";

// What passing checks are worth: whether they were weakened, and whether they prove the goal without a review.

export const ALIKE_REFUSALS = 3;
export const TIMEOUTS = 2;
export const REJECTIONS = 3;
export const REVIEW_REQUESTS = 15;

function lostTests({ command, before, now }: Check): string[] {
  if (now?.outcome !== "passed") return [];
  const [name, first, latest] = [nameOf(command), before?.tests, now.tests];
  if (latest?.ran === 0) return [`${name} runs no tests`];
  if (!first?.ran) return [];
  const counted = plural(first.ran, first.unit ?? "test");
  if (!latest) return [`${name} no longer counts its tests; at the start it ran ${counted}`];
  return latest.unit === first.unit && latest.ran < first.ran
    ? [`${name} runs fewer than the ${counted} it ran at the start`]
    : [];
}

/** How the checks have been weakened. A lower count is named only when no change to a file explains it. */
export function weakeningsOf({ verdict, checks }: Pick<Goal, "verdict" | "checks">): string[] {
  return verdict?.weakened.length ? verdict.weakened : checks.flatMap(lostTests);
}

const usersChecks = ({ checks }: Goal): Check[] => checks.filter(({ source }) => source !== "model");
const failedAtFirst = ({ before }: Check): boolean => before?.outcome === "failed" || before?.outcome === "timed-out";

/** Chinese and Japanese have no spaces, and about two characters to a word. */
const WORD = /[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\s\u3040-\u30ff\u4e00-\u9fff]+/g;
/** As in "yes, go on". */
const WORDS_OF_A_NUDGE = 3;

function mayAskForMore({ text, isReply }: Goal["notes"][number]): boolean {
  return !isReply && (text.match(WORD)?.length ?? 0) > WORDS_OF_A_NUDGE;
}

/** Each gives a reason why the checks, though they pass, do not prove the goal. */
const DOUBTS: ((goal: Goal) => string | false | null)[] = [
  ({ checks }) => checks.length === 0 && "no check was set",
  (goal) => goal.checks.length > 0 && usersChecks(goal).length === 0 && "the only checks are the model's own",
  ({ plan }) => plan && "the goal has a plan",
  (goal) => usersChecks(goal).length > 0 && !goal.checksAreTheAsk && "the objective asks for more than its checks",
  ({ notes }) => notes.some(mayAskForMore) && "the user said more during the work",
  ({ unbound }) => unbound.length > 0 && "a proof could not be bound",
  (goal) => usersChecks(goal).length > 0 && !usersChecks(goal).some(failedAtFirst) && "no check failed at the start",
  ({ verdict }) => !verdict?.changes && "the changed files could not be listed",
  ({ checks, verdict }) => checks.length > 0 && verdict?.changes?.count === 0 && "no files changed",
  ({ checks, verdict }) =>
    checks.length > 0 && Boolean(verdict?.cosmetic) && "only comments, whitespace, empty files or new tests changed",
  ({ verdict }) => Boolean(verdict?.deleted?.length) && "a source file was deleted",
  (goal) => weakeningsOf(goal).length > 0 && "tests were weakened",
  ({ verdict }) => Boolean(verdict?.edited.length) && "tests or their configuration changed",
  ({ flaky }) => flaky && "a check failed and then passed with no edit between",
  ({ gaps }) => gaps.length > 0 && "an earlier review found gaps",
  ({ review }) => review === "always" && "the user asked for a review",
];

/** Why a review is due. With no reason, passing checks verify the goal. */
export function doubtsOf(goal: Goal): string[] {
  return DOUBTS.flatMap((doubt) => doubt(goal) || []);
}

/** What should make the user look twice at how the checks stand. */
export function warningsOf(goal: Goal): string[] {
  const { verdict, flaky, checks } = goal;
  if (!verdict) return [];
  const { changes, edited } = verdict;
  return [
    ...weakeningsOf(goal),
    edited.length > 0 && `Tests or their configuration changed: ${edited.join(", ")}`,
    !changes && "The changed files could not be listed",
    checks.length > 0 && changes?.count === 0 && "No files changed",
    flaky && "A check failed and then passed with no edit between",
  ].filter((warning) => warning !== false);
}
