import type { Asker } from "../../machines/events.ts";
import type { WorldEvent } from "../../machines/world.ts";
import type { SampleName } from "./samples.ts";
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
  owner: "goal" | "burst" | null;
  /** The report has other tool calls beside it, so Pi will not let it end the run. */
  crowded: boolean;
  compacting: "auto" | "manual" | null;
  /** The effects in flight, sorted. */
  jobs: Job[];

  /** The workflow that the user has started, and not been told has stopped. */
  allowed: "goal" | "burst" | null;
  /** The last thing that happened to the work was a stop. */
  hushed: boolean;
  /** `/compact` interrupted work, and nothing has called it off since. */
  owed: boolean;
  /** The user bound another proof after the running ones began. */
  rebound: boolean;
}

export const OPENING: Host = {
  ...{ loaded: false, run: "none", owner: null, crowded: false, compacting: null, jobs: [] },
  ...{ allowed: null, hushed: false, owed: false, rebound: false },
};

interface JobKind {
  /** The name under which `cancel` ends it. */
  name: string;
  results: SampleName[];
  /** Pi's run stands still until it ends. */
  blocks?: true;
}

/** The effects that send an event later. "arrive" is the command that a handoff runs in its new session. */
export const JOBS = {
  prepareGoal: { name: "proofs", results: ["the checks have had their first run"] },
  runProofs: {
    name: "proofs",
    results: [
      "the proofs pass",
      "the proofs pass on edited tests",
      "the proofs pass without a test",
      "the proofs fail",
      "a check times out",
    ],
  },
  reviewClaim: { name: "proofs", results: ["the review passes", "the review finds a gap", "the review fails"] },
  recheck: { name: "proofs", results: ["/goal check ends"] },
  setTimer: { name: "timer", results: ["the deadline comes"] },
  awaitBoundary: {
    name: "boundary",
    results: ["the boundary allows a summary", "the boundary calls for a handoff", "the boundary is skipped"],
  },
  summarize: { name: "summary", results: ["our summary is written", "our summary fails"], blocks: true },
  draftHandoff: { name: "handoff", results: ["the document is drafted", "the handoff fails"] },
  reviewHandoff: { name: "handoff", results: ["the user approves the document", "the handoff fails"] },
  openSession: { name: "handoff", results: ["the old session closes", "the handoff fails"] },
  arrive: { name: "", results: ["the new session is ready", "the new session lacks the model"] },
  reviewPlan: {
    name: "plan",
    results: ["the user approves the plan", "the user declines the plan", "the plan is not saved"],
  },
  savePlan: {
    name: "plan",
    results: [
      "the plan is saved to implement",
      "the plan is saved as a goal",
      "the plan is saved for a fresh session",
      "the plan is saved only",
      "the plan is not saved",
      "the plan's path is taken",
    ],
  },
  reviewPatch: { name: "semantic", results: ["the user approves the patch", "the call is refused"], blocks: true },
  applyPatch: { name: "semantic", results: ["the patch is applied", "the call is refused"], blocks: true },
  checkProject: { name: "semantic", results: ["the project's check ends", "the call is refused"], blocks: true },
} satisfies Record<string, JobKind>;
export type Job = keyof typeof JOBS;

/** The report tool waits for these. */
export const isJudging = (job: Job): boolean => job === "runProofs" || job === "reviewClaim";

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
  if (type === "goal.pause") return isUnderWay(before) || before.goal === "handing-off";
  if (type === "burst.stop") return before.burst;
  if (type === "run.settled") return "outcome" in event && event.outcome.how === "aborted";
  if (type === "compaction.ended") return event.how === "cancelled";
  return type === "user.escaped" || type === "goal.clear";
}

/** What the user asks for by this move: a workflow, any work at all, or nothing. */
function asks({ event }: Move, { before }: Seen): Asker | "work" | null {
  const { type } = event;
  if (type === "goal.start" || type === "goal.resume" || (type === "plan.saved" && event.spec)) return "goal";
  if (type === "user.message") return before.goal === "needs-you" ? "goal" : "work";
  if (type === "burst.start") return "burst";
  return type === "goal.edit" || type === "handoff.start" || type === "aside.promote" ? "work" : null;
}

/** What the user's words and our announcements allow from now on. */
function consent(host: Host, move: Move, seen: Seen): void {
  const { event } = move;
  const asked = !seen.refused && asks(move, seen);
  if (asked) Object.assign(host, { hushed: false, owed: false });
  if (asked === "goal" || asked === "burst") host.allowed = asked;
  if (event.type === "goal.resume" && event.changes && asked) host.rebound = true;

  if (event.type === "restored") {
    const { cause, autoResume } = event;
    const keepsDeadline = cause === "reload" && seen.before.goal === "waiting";
    const goesOn = cause === "handoff" || keepsDeadline || (autoResume && cause !== "fork" && cause !== "damaged");
    if (host.allowed === "burst" || move.opens === "next, paused" || !goesOn) host.allowed = null;
    host.hushed ||= cause !== "handoff" && host.allowed === null;
  }
  if (!seen.refused && stops(event, seen)) {
    // An Esc leaves a goal's question standing, and the reply to it is asked for again.
    Object.assign(host, { allowed: null, hushed: true, owed: false });
  }
  host.hushed ||= seen.atLimit;
  // A pause that waits for the checks is in force before it is announced.
  if (host.allowed === "goal" && seen.after.goal === "paused") host.allowed = null;
  if (seen.effects.includes(`announce ${host.allowed}`)) host.allowed = null;
  if (seen.effects.some((effect) => effect.startsWith("announce")) || event.type === "fault" || !seen.saved)
    host.owed = false;
  if (seen.granted === "handoff") host.owed = false;
}

function perform(host: Host, effect: string, { granted, before }: Seen): void {
  const [type, param] = effect.split(" ") as [string, string?];
  const owner = granted === "goal" || granted === "burst" ? granted : null;
  if (type === "cancel") host.jobs = host.jobs.filter((job) => JOBS[job].name !== param);
  else if (type in JOBS) host.jobs = [...new Set([...host.jobs, type as Job])].sort();
  else if (type === "startTurn")
    Object.assign(host, { run: "sent", owed: false }, granted !== "compaction" && { owner });
  else if (type === "abortRun" && host.run !== "none" && host.run !== "sent") host.run = "aborted";
  else if (type === "release" && host.run === "reporting") {
    host.run = param === "true" && !host.crowded ? "ending" : "released";
    if (owner) host.owner = owner;
    // A report that no workflow claims is a tool call like any other.
    else if (param === "false" && !host.owner && !before.burst && !isUnderWay(before)) host.run = "working";
  }
  if (type === "runProofs") host.rebound = false;
}

/** The host after a move, and the effects that the charts answered it with. */
export function react(move: Move, seen: Seen): Host {
  const host = { ...move.host };
  if (!move.stale) consent(host, move, seen);
  for (const effect of seen.effects) perform(host, effect, seen);

  // What can no longer matter is dropped, so that it does not multiply the states.
  if (host.run === "aborted" || (host.run === "none" && !host.compacting)) host.owner = null;
  if (host.run !== "reporting" && host.run !== "released") host.crowded = false;
  if (seen.after.goal !== "handing-off") host.jobs = host.jobs.filter((job) => job !== "arrive");
  if (!host.jobs.some(isJudging)) host.rebound = false;
  return host;
}
