import type { WorldEvent } from "../../machines/world.ts";
import {
  effectOf,
  type Host,
  idOf,
  isJudging,
  isRunning,
  isUnderWay,
  type Job,
  kindOf,
  type Move,
  OPENING,
} from "./host.ts";
import { BARE_EVENTS, SAMPLES, type SampleName, sample } from "./samples.ts";

// What can happen next. Where Pi's order is not certain, every order is allowed.

/** A sample event with some fields changed, and what that does to the host. */
type Option = [name: SampleName, host?: Partial<Host>, extra?: Partial<Move>, fields?: object];

const namesIn = (samples: object, pattern: RegExp) =>
  Object.keys(samples).filter((name) => pattern.test(name)) as SampleName[];
const all = (names: SampleName[], host?: Partial<Host>, extra?: Partial<Move>): Option[] =>
  names.map((name) => [name, host, extra]);

/** The run's own samples that begin with a slash are Pi's commands, not ours. */
const COMMANDS = [
  ...namesIn(sample, /^\/|promotes|cancels the handoff/).filter((name) => !(name in SAMPLES.run)),
  ...BARE_EVENTS,
];
const STOP_COMMANDS: SampleName[] = ["/goal pause", "/goal clear"];
const ARRIVALS = kindOf("arrive").results;
const RESTORES = namesIn(SAMPLES.run, /^(restart|\/reload|\/tree|\/fork)/);
const REQUESTS = namesIn(SAMPLES.run, /^a request starts/);
const REPORTS = namesIn(SAMPLES.run, /^the model reports/);
const ENDINGS = namesIn(SAMPLES.run, /^the (model (answers|says|asks)|provider)/);
const INTENTS = namesIn(SAMPLES.semantic, /^(an intent|the model)/);
const MEASURES: SampleName[] = ["the context is full", "the context has room"];
const COMPACTION_ENDS: SampleName[] = ["Pi has compacted", "Pi's compaction fails", "Esc cancels Pi's compaction"];

/** The charts look at Pi's queue only while a report waits for its result, and at a boundary. */
function queued([name, host, extra, fields]: Option): Option {
  const label = `${extra?.label ?? name}, with a message queued`;
  return [name, host, { ...extra, label }, { ...fields, userWaiting: true }];
}

const withQueue = (options: Option[]): Option[] => options.flatMap((option) => [option, queued(option)]);

function reports({ otherCalls, run }: Host): Option[] {
  const alone = run === "working" ? all(REPORTS, { run: "reporting" }) : [];
  if (run === "released" && !otherCalls) return [];
  const beside = (name: SampleName): Option => [
    name,
    { run: "reporting", otherCalls: true },
    { label: `${name}, beside other calls` },
    { alone: false },
  ];
  return withQueue([...alone, ...REPORTS.map(beside)]);
}

function inRun(host: Host): Option[] {
  const { run, jobs } = host;
  const over: Partial<Host> = {
    run: "none",
    jobs: jobs.filter((job) => !isJudging(job) && effectOf(job) !== "prepareGoal"),
  };
  if (run === "cut") return [["/compact aborts the run", over]];
  const always = all(["tokens are spent", "the dialog closes"]);
  if (host.compacting || jobs.some((job) => kindOf(job).blocks)) return always;
  if (run === "aborted")
    return [
      ...always,
      ...all([...REQUESTS, ...MEASURES, "a queued message arrives after the abort"]),
      ["the model answers", over],
    ];

  const options: Option[] = [...always, ["Esc aborts the run", over]];
  const turnIsOver = run === "ending" || (run === "released" && host.otherCalls);
  const interrupts = { run: "cut", compacting: "manual", stopped: false, interrupted: !turnIsOver } as const;
  options.push(["Pi starts to compact", interrupts, { label: "/compact" }]);
  if (run === "reporting") return [...options, ...all(STOP_COMMANDS).map(queued)];
  if (run === "working" && isRunning(host, "prepareGoal")) return [...options, ["the user's message arrives"]];
  if (run !== "begun") options.push(["Pi starts to compact", { compacting: "auto" }]);
  // A request after a report that ended the run is for a message of the user's.
  options.push(...all(REQUESTS, { run: "working", ...(run === "ending" && { owner: null }) }));
  if (run === "begun") return options;
  options.push(...all(MEASURES));
  if (run === "ending") return [...options, ["the model answers", over]];
  if (run === "working" || host.otherCalls)
    options.push(
      ...reports(host),
      ...all(["a tool call ends", "a report is malformed", "the model adds a check", "a dialog opens"]),
    );
  if (run === "released") return options;
  return [
    ...options,
    ...all(["a run starts", "the user's message arrives", "a failed request is billed"]),
    ...all(ENDINGS, over),
    ["a tool ends the run"],
    ...all(INTENTS, {}, { when: ({ semantic }) => semantic }),
  ];
}

function outsideRuns({ run, compacting }: Host): Option[] {
  const options: Option[] = [["Esc"]];
  // The end of `/compact` reaches the charts a moment late, so a prompt can get in before it.
  if (compacting !== "auto")
    options.push([
      "a run starts",
      { run: "begun", loaded: true, interrupted: false, ...(run === "none" && { owner: null, stopped: false }) },
    ]);
  if (compacting) return options;
  if (run === "none") return [...options, ["Pi starts to compact", { compacting: "manual" }, { label: "/compact" }]];
  return [...options, ["the run never starts", { run: "none" }], ["Pi starts to compact", { compacting: "auto" }]];
}

function results(host: Host, job: Job): Option[] {
  const done = { jobs: host.jobs.filter((other) => other !== job) };
  const [effect, names] = [effectOf(job), kindOf(job).results];
  const options: Option[] = [["an effect throws", done, { label: `${effect} throws` }, { job: idOf(job) }]];
  if (effect === "arrive") return all(names, done);
  // It runs as the first request is about to be made.
  if (effect === "prepareGoal" && host.run !== "working" && host.run !== "aborted") return options;
  if (effect === "reviewClaim") options.push(...withQueue([["the reviewer makes a request"]]));
  if (isJudging(job)) return [...options, ...withQueue(all(names, done))];
  if (effect === "awaitBoundary") {
    const atBoundary = ["working", "released", "ending", "aborted"].includes(host.run) && !host.compacting;
    if (!atBoundary || host.jobs.some((other) => kindOf(other).blocks)) return options;
    options.push(["the boundary is skipped", done]);
    if (host.run === "ending" || host.run === "aborted") return options;
    return [
      ...options,
      ["the boundary allows a summary", done],
      ...withQueue([["the boundary calls for a handoff", done, { when: isUnderWay }]]),
    ];
  }
  if (effect === "openSession") {
    const next = { ...reopened(host), jobs: ["arrive" as const] };
    options.push(
      ["the handoff's session opens", next, { opens: "next" }],
      ["the handoff's session opens", next, { opens: "next, paused", label: "the handoff's session opens, paused" }],
    );
    // Here the search stays with the old session, whose goal must not run as well.
    return [...options, ["the old session closes", { ...done, allowed: null }], ["the handoff fails", done]];
  }
  // Every loop has a timer, so the id is the job's and not the sample's.
  return [...options, ...names.map((name): Option => [name, done, {}, { job: idOf(job) }])];
}

function reopened({ allowed, stopped }: Host): Host {
  return { ...OPENING, allowed, stopped };
}

/**
 * Results of an earlier job or goal, tried where the present one's would count. Elsewhere no chart awaits a job, as
 * invariant 4 shows, so the orchestrator drops them all alike.
 */
function stale({ jobs, compacting }: Host): Option[] {
  const due = jobs.flatMap((job) => kindOf(job).results);
  const named = new Set<SampleName>([...due, "/goal check ends", "the model adds a check"]);
  if (jobs.some(isJudging)) named.add("the reviewer makes a request");
  const earlier = [...named].flatMap((name): Option[] => {
    const key = ["job", "id"].find((each) => each in sample[name]);
    return key ? [[name, {}, { stale: true, label: `for an earlier job: ${name}` }, { [key]: "earlier" }]] : [];
  });
  // Pi's compactions have no id.
  const repeated = (compacting ? [] : COMPACTION_ENDS).map(
    (name): Option => [name, {}, { stale: true, label: `late or again: ${name}` }],
  );
  return [...earlier, ...repeated];
}

export function movesOf(host: Host): Move[] {
  const options: Option[] = host.run === "none" || host.run === "sent" ? outsideRuns(host) : inRun(host);
  // The listener sends both of `/compact`'s events in one go.
  if (host.run !== "cut") {
    if (!host.loaded) options.push(["Pi is ready", { loaded: true }]);
    // The model proposes a plan in a run, and `/plan` proposes a kept draft again at any time.
    if (!isRunning(host, "savePlan")) options.push(["a plan is proposed", {}, { when: ({ planning }) => planning }]);
    if (host.compacting) options.push(["Pi starts to compact"], ...all(COMPACTION_ENDS, { compacting: null }));
    // `/goal check` does not run beside the checks of a pause.
    const commands = COMMANDS.filter((name) => name !== "/goal check ends" || !isRunning(host, "recheck"));
    options.push(
      ...all([...commands, ...namesIn(SAMPLES.aside, /branch|missing/), "an effect throws"]),
      // The host forgets an arrival that no goal waits for, so one may come at any time.
      ...(host.jobs.includes("arrive") ? [] : all(ARRIVALS)),
      ...host.jobs.flatMap((job) => results(host, job)),
      ...stale(host),
    );
  }
  options.push(...all(RESTORES, reopened(host), { opens: "same" }));
  return options.map(([name, patch, extra, fields]) => ({
    label: name,
    event: { ...sample[name], ...fields, at: 0 } as WorldEvent,
    ...extra,
    host: { ...host, ...patch },
  }));
}
