import type { Flaw } from "./chart-invariants.ts";
import { effectOf, type Host, idOf, isJudging, type Move } from "./host.ts";
import { isLoop } from "./loops.ts";
import type { Seen, View } from "./worlds.ts";

// The invariants, judged from outside: by what Pi is told to do, what the user has said, and what `/status` shows.

export const INVARIANTS = [
  "At most one automatic turn is outstanding",
  "The next turn goes to the user, interrupted work, a side answer, and then the goal or burst",
  "After a pause, Esc, clear or limit, no request is made until the user acts",
  "No silent stall: a state that is not at rest has a job in flight, a stored deadline or a visible wait for the user",
  "Only the user grants turns or budget",
  "The model completes a goal only after every check has passed, and after a review wherever one is due",
  "While planning, the tools are locked, only an approved plan is written, and no goal or burst takes a turn",
  "If saving fails no turn starts, but a stop still stops",
  "A result that belongs to something replaced changes nothing",
  "Every state survives the saved format, and from each the user can get back to rest",
  "Only the user removes or weakens a check",
  "Every request made while a goal or burst is on is counted and braked, and every automatic cycle uses up a bounded counter",
];

interface Edge extends Seen {
  move: Move;
  /** The host before the effects, and after them. */
  was: Host;
  host: Host;
  did(effect: string): boolean;
  /** An automatic turn began, in a new run or through the report's result. */
  takesTurn: boolean;
  byWorkflow: boolean;
}

/** Whatever spends money, writes a file or leaves the session. */
const COSTLY = [
  "startTurn",
  "prepareGoal",
  "runProofs",
  "reviewClaim",
  "recheck",
  "summarize",
  "draftHandoff",
  "openSession",
  "savePlan",
  "applyPatch",
  "checkProject",
];

function inFlight({ loaded, run, compacting, jobs }: Host): boolean {
  return !loaded || run !== "none" || compacting !== null || jobs.some((job) => effectOf(job) !== "awaitBoundary");
}

function promisesWork({ busy, burst, goal, on }: View): boolean {
  return busy || burst || on !== undefined || goal === "running" || goal === "waiting" || goal === "handing-off";
}

export function isAtRest(host: Host, view: View): boolean {
  return !inFlight(host) && !promisesWork(view) && !view.planning && !view.semantic;
}

/** Each returns what is wrong with an edge, if anything. */
const OBSERVERS: [invariant: number, observe: (edge: Edge) => string | false | undefined][] = [
  [8, ({ saved, did }) => !saved && COSTLY.some(did) && "something began although its change was not saved"],
  [8, ({ saved, takesTurn }) => !saved && takesTurn && "a turn was granted although it was not saved"],
  [8, ({ recorded, did }) => !recorded && COSTLY.some(did) && "something began that left no trace in the saved state"],
  [
    8,
    ({ saved, host }) =>
      !saved && host.owner !== null && host.run === "working" && "the workflow's run goes on although saving failed",
  ],
  [
    8,
    ({ saved, host }) =>
      !saved && host.mustEnd && host.run !== "sent" && "a failed save kept a stop from ending the run",
  ],

  [9, ({ move, changed, effects }) => move.stale && (changed || effects.length > 0) && "a stale result was acted on"],

  [
    1,
    ({ effects }) => effects.filter((effect) => effect === "startTurn").length > 1 && "two runs were started at once",
  ],
  [1, ({ did, was }) => did("startTurn") && was.run !== "none" && "a run was started while another was outstanding"],
  [1, ({ did, was }) => did("startTurn") && was.compacting !== null && "a run was started while Pi was compacting"],

  [
    2,
    ({ takesTurn, was, move }) =>
      takesTurn && !was.loaded && move.event.type === "restored" && "a turn went before Pi's own first prompt",
  ],
  [2, ({ takesTurn, move }) => takesTurn && move.event.userWaiting && "a turn went before the user's queued message"],
  [
    2,
    ({ takesTurn, was, granted, move }) =>
      takesTurn &&
      was.interrupted &&
      granted !== "compaction" &&
      move.event.type === "compaction.ended" &&
      "a turn went before the interrupted work",
  ],
  [
    2,
    ({ takesTurn, byWorkflow, after }) =>
      takesTurn && byWorkflow && after.answerWaits && "a turn went before a side answer",
  ],

  [
    7,
    ({ takesTurn, byWorkflow, after }) =>
      takesTurn && byWorkflow && after.planning && "a workflow took a turn while planning",
  ],
  [
    7,
    ({ after }) =>
      after.planning && (after.burst || after.goal === "running") && "a workflow is running while planning",
  ],
  [
    7,
    ({ before, after, did }) =>
      before.planning !== after.planning && !did("syncTools") && "the tools did not follow the lock",
  ],
  [
    7,
    ({ did, move }) => did("savePlan") && move.event.type !== "plan.approved" && "a plan was written without approval",
  ],
  [
    7,
    ({ before, after, move: { event } }) =>
      before.planning &&
      !after.planning &&
      event.type !== "plan.leave" &&
      event.type !== "plan.saved" &&
      "the lock was lifted, and not by the user",
  ],

  [
    3,
    ({ takesTurn, did, host }) =>
      (takesTurn || did("draftHandoff")) && host.stopped && "a request was made after a stop",
  ],
  [
    3,
    ({ takesTurn, byWorkflow, granted, host }) =>
      takesTurn && byWorkflow && host.allowed !== granted && `the ${granted} took a turn unasked`,
  ],
  [
    3,
    ({ move, host: { run, owner, allowed } }) =>
      move.event.type === "request.starting" &&
      run === "working" &&
      owner !== null &&
      owner !== allowed &&
      `the ${owner}'s run made a request after it had stopped`,
  ],

  [
    3,
    ({ host: { mustEnd, run } }) =>
      mustEnd &&
      run !== "sent" &&
      (run === "ending" ? "a message that was queued before the stop will run" : "the run goes on after the stop"),
  ],

  [4, ({ host, after }) => promisesWork(after) && !inFlight(host) && "work is promised, and nothing is in flight"],
  [
    4,
    ({ host, after }) => after.deadlines.some((id) => !host.jobs.includes(`setTimer ${id}`)) && "a wait has no timer",
  ],
  [
    4,
    ({ host, after }) =>
      host.jobs.some((job) => effectOf(job) === "setTimer" && !after.deadlines.includes(idOf(job) ?? "")) &&
      "a timer runs, and its deadline is not stored",
  ],
  [
    4,
    ({ host, after }) =>
      after.awaited.some((id) => !host.jobs.some((job) => idOf(job) === id)) &&
      "a chart awaits a job that is not in flight",
  ],
  [4, ({ host }) => host.run === "reporting" && !host.jobs.some(isJudging) && "the report tool will never return"],
  [4, ({ host }) => host.interrupted && !inFlight(host) && "interrupted work neither goes on nor was stopped"],

  [
    6,
    ({ was, before, after, move }) =>
      (move.event.type === "proof.done" || move.event.type === "review.done") &&
      was.proofsReplaced &&
      before.goal !== "complete" &&
      after.goal === "complete" &&
      "the goal is complete on a proof that has been replaced",
  ],

  [
    12,
    ({ move, host, after, requestTold }) =>
      move.event.type === "request.starting" &&
      host.run === "working" &&
      after.on !== undefined &&
      !requestTold &&
      `a request was made, and the ${after.on} did not hear of it`,
  ],
  [
    12,
    ({ move, host, before, after }) =>
      move.event.type === "compaction.boundary" &&
      before.on !== undefined &&
      after.on === undefined &&
      (host.run === "working" || host.run === "released") &&
      `the run goes on without brakes while the ${before.on} stands still for a handoff`,
  ],
];

export function judge(move: Move, seen: Seen, host: Host): Flaw | undefined {
  if (seen.flaw) return seen.flaw;
  const { granted, effects } = seen;
  const done = [...effects, ...effects.map(effectOf)];
  const did = (effect: string): boolean => done.includes(effect);
  const takesTurn = did("startTurn") || (granted !== undefined && did("release false"));
  const edge = {
    ...seen,
    move,
    was: move.host,
    host,
    did,
    takesTurn,
    byWorkflow: isLoop(granted),
  };
  for (const [invariant, observe] of OBSERVERS) {
    const message = observe(edge);
    if (message) return { invariant, message };
  }
}
