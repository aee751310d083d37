import { chartNames, type WorldEvent } from "../../machines/world.ts";
import { isLoop } from "./loops.ts";
import { BARE_EVENTS, jobOf, type SampleName } from "./samples.ts";
import type { Seen, View } from "./worlds.ts";

// Everything around the charts: Pi, the effects in flight, and what the user has asked for. None of it reads a chart's state.

export interface Host {
  loaded: boolean;
  run:
    | "none"
    /** We have sent a message, and Pi has yet to start its run. */
    | "sent"
    | "begun"
    | "working"
    /** The report tool waits to be released. */
    | "reporting"
    /** The report's response has yet to finish, and another request will follow it. */
    | "released"
    /** The report has ended the run, unless a message is queued. */
    | "ending"
    /** `/compact` has aborted the run. */
    | "cut"
    /** We have. */
    | "aborted";
  /** The workflow that pays for the run, if one does. */
  owner: string | null;
  /** The report has other tool calls beside it, so Pi will not let it end the run. */
  otherCalls: boolean;
  compacting: "auto" | "manual" | null;
  /** The effects in flight, sorted. */
  jobs: Job[];

  /** The workflow that the user has started, and not been told has stopped. */
  allowed: string | null;
  /** The last thing that happened to the work was a stop. */
  stopped: boolean;
  /** A goal or burst was stopped during this run, whoever opened it, so it may make no further request. */
  mustEnd: boolean;
  /** `/compact` interrupted work, and nothing has called it off since. */
  interrupted: boolean;
  /** The user bound another proof after the running ones began. */
  proofsReplaced: boolean;
}

export const OPENING: Host = {
  ...{ loaded: false, run: "none", owner: null, otherCalls: false, compacting: null, jobs: [] },
  ...{ allowed: null, stopped: false, mustEnd: false, interrupted: false, proofsReplaced: false },
};

interface JobKind {
  results: SampleName[];
  /** Pi's run stands still until it ends. */
  blocks?: true;
}

/** The effects that send an event later. "arrive" is the command that a handoff runs in its new session. */
const JOBS: Record<string, JobKind> = {
  prepareGoal: { results: ["the checks have had their first run"] },
  runProofs: {
    results: [
      "the proofs pass",
      "the proofs pass on edited tests",
      "the proofs pass without a test",
      "the proofs pass with no edit",
      "the proofs fail",
      "a check times out",
    ],
  },
  reviewClaim: { results: ["the review passes", "the review finds a gap", "the review fails"] },
  recheck: { results: ["the checks of a pause end"] },
  setTimer: { results: ["the deadline comes"] },
  awaitBoundary: {
    results: ["the boundary allows a summary", "the boundary calls for a handoff", "the boundary is skipped"],
  },
  summarize: { results: ["our summary is written", "our summary fails"], blocks: true },
  draftHandoff: { results: ["the document is drafted", "the handoff fails"] },
  reviewHandoff: { results: ["the user approves the document", "the handoff fails"] },
  openSession: { results: ["the old session closes", "the handoff fails"] },
  arrive: { results: ["the new session is ready", "the new session lacks the model"] },
  reviewPlan: {
    results: ["the user approves the plan", "the user declines the plan", "the plan is not saved"],
  },
  savePlan: {
    results: [
      "the plan is saved to implement",
      "the plan is saved as a goal",
      "the plan is saved for a fresh session",
      "the plan is saved only",
      "the plan is not saved",
      "the plan's path is taken",
    ],
  },
  reviewPatch: { results: ["the user approves the patch", "the call is refused"], blocks: true },
  applyPatch: { results: ["the patch is applied", "the call is refused"], blocks: true },
  checkProject: { results: ["the project's check ends", "the call is refused"], blocks: true },
};

/** Its effect and its id, as in "runProofs goal:0.0". */
export type Job = string;

const JOB_IDS = chartNames.map(jobOf);
const parts = new Map<Job, string[]>();

/** Remembered, because the search asks millions of times. */
function partsOf(job: Job): string[] {
  if (!parts.has(job)) parts.set(job, job.split(" "));
  return parts.get(job) as string[];
}

export const effectOf = (job: Job): string => partsOf(job)[0] ?? "";
export const idOf = (job: Job): string | undefined => partsOf(job)[1];
/** A job that is not listed ends by one of its workflow's bare events, which can come at any time. */
export const kindOf = (job: Job): JobKind => JOBS[effectOf(job)] ?? { results: [] };
export const isRunning = ({ jobs }: Host, effect: string): boolean => jobs.some((job) => effectOf(job) === effect);

/** The report tool waits for these. */
export const isJudging = (job: Job): boolean => ["runProofs", "reviewClaim"].includes(effectOf(job));

/** Something that the user, the model, Pi or an effect can do next. */
export interface Move {
  label: string;
  event: WorldEvent;
  /** What it does to the host, whatever the charts make of it. */
  host: Host;
  /** The listener or command sends it only then. */
  when?: (view: View) => boolean;
  /** The charts come back from the file first, in this session or in the one that a handoff opens. */
  opens?: "same" | "next" | "next, paused";
  /** A result that is late, repeated or someone else's. */
  stale?: true;
}

export function isUnderWay({ goal }: View): boolean {
  return goal === "running" || goal === "waiting";
}

/** Whether this is the user stopping something that was under way. */
function stops(event: WorldEvent, { before }: Seen): boolean {
  const { type } = event;
  if (type === `${before.on}.pause` || type === `${before.on}.stop`) return true;
  if (type === "goal.pause") return isUnderWay(before) || before.goal === "handing-off";
  if (type === "run.settled") return "outcome" in event && event.outcome.how === "aborted";
  if (type === "compaction.ended") return event.how === "cancelled";
  return type === "user.escaped" || type === "goal.clear";
}

/** What the user asks for by this move: a workflow, any work at all, or nothing. */
function asks({ event }: Move, { before }: Seen): string | null {
  const { type } = event;
  const [workflow = "", verb] = type.split(".");
  if (isLoop(workflow) && (verb === "start" || verb === "resume")) return workflow;
  if (type === "plan.saved" && event.spec) return "goal";
  if (type === "user.message" && before.goal === "needs-you") return "goal";
  // A late message was typed before the stop, so it is not the user acting after it.
  if (type === "user.message") return event.late ? null : "work";
  return ["goal.edit", "handoff.start", "aside.promote", ...BARE_EVENTS].includes(type) ? "work" : null;
}

/** What the user's words and our announcements allow from now on. */
function consent(host: Host, move: Move, seen: Seen): void {
  const { event } = move;
  const asked = !seen.refused && asks(move, seen);
  if (asked) Object.assign(host, { stopped: false, interrupted: false });
  if (asked && isLoop(asked)) host.allowed = asked;
  if (event.type === "goal.resume" && event.changes && asked) host.proofsReplaced = true;

  if (event.type === "restored") {
    const { cause, autoResume } = event;
    const keepsDeadline = cause === "reload" && seen.before.goal === "waiting";
    const goesOn = cause === "handoff" || keepsDeadline || (autoResume && cause !== "fork" && cause !== "damaged");
    if (host.allowed === "burst" || move.opens === "next, paused" || !goesOn) host.allowed = null;
    host.stopped ||= cause !== "handoff" && host.allowed === null;
  }
  if (!seen.refused && stops(event, seen)) {
    // An Esc leaves a goal's question standing, and the reply to it is asked for again.
    Object.assign(host, { allowed: null, stopped: true, interrupted: false });
    host.mustEnd ||= seen.before.on !== undefined;
  }
  if (seen.atLimit) Object.assign(host, { stopped: true, mustEnd: true });
  // A pause that waits for the checks is in force before it is announced.
  if (host.allowed === "goal" && seen.after.goal === "paused") host.allowed = null;
  if (seen.effects.includes(`announce ${host.allowed}`)) host.allowed = null;
  if (seen.effects.some((effect) => effect.startsWith("announce")) || event.type === "fault" || !seen.saved)
    host.interrupted = false;
  if (seen.granted === "handoff") host.interrupted = false;
}

function perform(host: Host, effect: string, { granted, before }: Seen): void {
  const [type, param] = partsOf(effect) as [string, string?];
  const owner = granted && isLoop(granted) ? granted : null;
  if (type === "cancel") host.jobs = host.jobs.filter((job) => idOf(job) !== param);
  else if (param && JOB_IDS.includes(param)) host.jobs = [...new Set([...host.jobs, effect])].sort();
  else if (type === "startTurn")
    Object.assign(host, { run: "sent", interrupted: false }, granted !== "compaction" && { owner });
  else if (type === "abortRun" && host.run !== "none" && host.run !== "sent") host.run = "aborted";
  else if (type === "release" && host.run === "reporting") {
    host.run = param === "true" && !host.otherCalls ? "ending" : "released";
    if (owner) host.owner = owner;
    // A report that no workflow claims is a tool call like any other.
    else if (param === "false" && !host.owner && !before.on) host.run = "working";
  }
  if (type === "runProofs") host.proofsReplaced = false;
}

/** The host after a move, and the effects that the charts answered it with. */
export function react(move: Move, seen: Seen): Host {
  const host = { ...move.host };
  if (!move.stale) consent(host, move, seen);
  for (const effect of seen.effects) perform(host, effect, seen);

  // With no message queued before the stop, a further request would be for one typed after it.
  const endsByItself = host.run === "ending" && move.host.run === "reporting" && !move.event.userWaiting;
  if (endsByItself || ["none", "cut", "aborted"].includes(host.run)) host.mustEnd = false;

  // What can no longer matter is dropped, so that it does not multiply the states.
  if (host.run === "aborted" || (host.run === "none" && !host.compacting)) host.owner = null;
  if (host.run !== "reporting" && host.run !== "released") host.otherCalls = false;
  if (seen.after.goal !== "handing-off") host.jobs = host.jobs.filter((job) => job !== "arrive");
  if (!host.jobs.some(isJudging)) host.proofsReplaced = false;
  return host;
}
