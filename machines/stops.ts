import type { Limits, Used } from "./loop/context.ts";
import { formatCost, formatDuration, formatTokens, plural } from "./rules/format.ts";

// Every cause for which a goal or burst stops.

/** What a stop's words may quote. `detail` was recorded as it stopped. */
interface Circumstances {
  detail: string;
  used: Used;
  limits: Limits;
  streaks: { idle: number };
  /** What this workflow calls a turn. */
  unit: string;
}

export interface Stop {
  words(circumstances: Circumstances): string;
  /** Of a headless run. Null for a stop that comes with opening a session, and so is not this run's outcome. */
  exitCode: 0 | 1 | 2 | 3 | null;
  /** It stopped by itself and unfinished, so the user has yet to hear of it. */
  needsUser: boolean;
  /** A limit or brake cut the work short, at no particular point. */
  cutsShort?: true;
  /** The option that raises this limit. */
  option?: string;
}

type Words = Stop["words"] | string;

const quoting =
  (lead = ""): Words =>
  ({ detail }) =>
    lead + detail;

const kind =
  (facts: Omit<Stop, "words">) =>
  (words: Words, option?: string): Stop => ({
    ...facts,
    option,
    words: typeof words === "string" ? () => words : words,
  });

const finished = kind({ exitCode: 0, needsUser: false });
const interrupted = kind({ exitCode: 2, needsUser: false });
const reopened = kind({ exitCode: null, needsUser: false });
const lost = kind({ exitCode: null, needsUser: true });
const failed = kind({ exitCode: 1, needsUser: true });
const cutShort = kind({ exitCode: 2, needsUser: true, cutsShort: true });
const refused = kind({ exitCode: 2, needsUser: true });
const awaitsUser = kind({ exitCode: 3, needsUser: true });

function budget(name: string, key: "tokens" | "cost" | "ms", format: (amount: number) => string): Words {
  return ({ used, limits }) => `${name} limit reached (${format(used[key])} of ${format(limits[key] ?? 0)})`;
}

export const STOPS = {
  proven: finished(quoting()),
  reviewed: finished("a review found no gaps; there was no check"),
  reported: finished("reported done, not checked"),
  unreviewed: finished("reported done, not reviewed"),
  done: finished("the work was reported complete"),
  closed: finished("closed by you"),
  user: finished("paused by you"),
  "turned-off": finished("stopped by you"),

  escape: interrupted("interrupted by you"),
  replaced: interrupted("a goal, plan or handoff took over"),
  "handed-off": interrupted(quoting("handed off to ")),

  tree: reopened("you moved in the session tree"),
  fork: reopened("the session was forked"),
  restart: lost("Pi exited or left this session"),
  reload: lost("interrupted by a reload"),
  damaged: lost("part of the saved state is unreadable"),
  reopened: lost("the session was reopened, and a burst never starts by itself"),

  provider: failed(quoting("provider error: ")),
  handoff: failed(quoting()),
  fault: failed(quoting()),

  "turn-limit": cutShort(
    ({ unit, used, limits }) => `${unit} limit reached (${used.turns}/${limits.turns})`,
    "--turns",
  ),
  "token-limit": cutShort(budget("token", "tokens", formatTokens), "--tokens"),
  "cost-limit": cutShort(budget("cost", "cost", formatCost), "--cost"),
  "time-limit": cutShort(budget("time", "ms", formatDuration), "--time"),
  "no-decision": cutShort(
    ({ detail }) => `no decision after a reminder${detail && `; the model's last words: ${detail}`}`,
  ),
  repeated: cutShort("the model repeated its last report"),
  "no-progress": cutShort(
    ({ unit, streaks }) => `no progress: ${plural(streaks.idle, unit)} in a row without tool work`,
  ),
  loop: cutShort(({ detail }) => `stuck in a loop, repeating ${detail} calls with the same result`),
  "no-tool": cutShort(({ detail }) => `goal_update is unavailable: ${detail || "it is not among the active tools"}`),

  "refused-alike": refused(quoting()),
  "check-timeout": refused(quoting()),
  rejected: refused(quoting()),
  "no-verdict": refused(quoting("the review gave no verdict: ")),

  question: awaitsUser(quoting()),
  weakened: awaitsUser(quoting()),
  blocker: awaitsUser(quoting()),
  asked: awaitsUser(quoting("a question for you: ")),
  stuck: awaitsUser(quoting("blocked: ")),
} satisfies Record<string, Stop>;

export type StopCause = keyof typeof STOPS;
