import type { WorldEvent } from "../../machines/world.ts";
import { type Host, isJudging, isUnderWay, JOBS, type Job, type Move, OPENING } from "./host.ts";
import { SAMPLES, type SampleName, sample } from "./samples.ts";

// What can happen next. Where Pi's order is not certain, every order is allowed.

/** A sample event with some fields changed, and what that does to the host. */
type Option = [name: SampleName, host?: Partial<Host>, extra?: Partial<Move>, fields?: object];

const namesIn = (samples: object, pattern: RegExp) =>
  Object.keys(samples).filter((name) => pattern.test(name)) as SampleName[];
const all = (names: SampleName[], host?: Partial<Host>, extra?: Partial<Move>): Option[] =>
  names.map((name) => [name, host, extra]);

const COMMANDS = namesIn(sample, /^\/(goal|go-on|handoff|plan|semantic)|promotes|cancels the handoff/);
const RESTORES = namesIn(SAMPLES.run, /^(restart|\/reload|\/tree|\/fork)/);
const REQUESTS = namesIn(SAMPLES.run, /^a request starts/);
const REPORTS = namesIn(SAMPLES.run, /^the model reports/);
const ENDINGS = namesIn(SAMPLES.run, /^the (model (answers|says|asks)|provider)/);
const INTENTS = namesIn(SAMPLES.semantic, /^(an intent|the model)/);
const MEASURES: SampleName[] = ["the context is full", "the context has room"];
const COMPACTION_ENDS: SampleName[] = ["Pi has compacted", "Pi's compaction fails", "Esc cancels Pi's compaction"];

/** The orchestrator looks at Pi's queue only when a report has been decided. */
function withQueue(options: Option[]): Option[] {
  return options.flatMap(([name, host, extra, fields]): Option[] => [
    [name, host, extra, fields],
    [
      name,
      host,
      { ...extra, label: `${extra?.label ?? name}, with a message queued` },
      { ...fields, userWaiting: true },
    ],
  ]);
}

function reports({ crowded, run }: Host): Option[] {
  const alone = run === "working" ? all(REPORTS, { run: "reporting" }) : [];
  if (run === "released" && !crowded) return [];
  const beside = (name: SampleName): Option => [
    name,
    { run: "reporting", crowded: true },
    { label: `${name}, beside other calls` },
    { alone: false },
  ];
  return withQueue([...alone, ...REPORTS.map(beside)]);
}

function inRun(host: Host): Option[] {
  const { run, jobs } = host;
  const over: Partial<Host> = { run: "none", jobs: jobs.filter((job) => !isJudging(job) && job !== "prepareGoal") };
  if (run === "cut") return [["/compact aborts the run", over]];
  const always = all(["tokens are spent", "the dialog closes"]);
  if (host.compacting || jobs.some((job) => "blocks" in JOBS[job])) return always;
  if (run === "aborted")
    return [...always, ...all([...REQUESTS, ...MEASURES, "the user's message arrives"]), ["the model answers", over]];

  const options: Option[] = [...always, ["Esc aborts the run", over]];
  const turnIsOver = run === "ending" || (run === "released" && host.crowded);
  const interrupts = { run: "cut", compacting: "manual", hushed: false, owed: !turnIsOver } as const;
  options.push(["Pi starts to compact", interrupts, { label: "/compact" }]);
  if (run === "reporting") return options;
  if (run === "working" && jobs.includes("prepareGoal")) return [...options, ["the user's message arrives"]];
  if (run !== "begun") options.push(["Pi starts to compact", { compacting: "auto" }]);
  // A request after a report that ended the run is for a message of the user's.
  options.push(...all(REQUESTS, { run: "working", ...(run === "ending" && { owner: null }) }));
  if (run === "begun") return options;
  options.push(...all(MEASURES));
  if (run === "ending") return [...options, ["the model answers", over]];
  if (run === "working" || host.crowded)
    options.push(
      ...reports(host),
      ...all(["a tool call ends", "a report is malformed", "the model adds a check", "a dialog opens"]),
    );
  if (run === "released") return options;
  return [
    ...options,
    ...all(["a run starts", "the user's message arrives"]),
    ...all(ENDINGS, over),
    // Only `create_plan` does so, and planning has ended any burst.
    ["a tool ends the run", {}, { when: ({ burst }) => !burst }],
    ...all(INTENTS, {}, { when: ({ semantic }) => semantic }),
  ];
}

function outsideRuns({ run, compacting }: Host): Option[] {
  const options: Option[] = [["Esc"]];
  // The end of `/compact` reaches the charts a moment late, so a prompt can get in before it.
  if (compacting !== "auto")
    options.push([
      "a run starts",
      { run: "begun", loaded: true, owed: false, ...(run === "none" && { owner: null, hushed: false }) },
    ]);
  if (compacting) return options;
  if (run === "none") return [...options, ["Pi starts to compact", { compacting: "manual" }, { label: "/compact" }]];
  return [...options, ["the run never starts", { run: "none" }], ["Pi starts to compact", { compacting: "auto" }]];
}

function results(host: Host, job: Job): Option[] {
  const done = { jobs: host.jobs.filter((other) => other !== job) };
  const names: SampleName[] = JOBS[job].results;
  const options: Option[] = [["an effect throws", done, { label: `${job} throws` }]];
  if (job === "arrive") return all(names, done);
  // It runs as the first request is about to be made.
  if (job === "prepareGoal" && host.run !== "working" && host.run !== "aborted") return options;
  if (job === "reviewClaim") options.push(...withQueue([["the reviewer makes a request"]]));
  if (isJudging(job)) return [...options, ...withQueue(all(names, done))];
  if (job === "awaitBoundary") {
    const atBoundary = ["working", "released", "ending", "aborted"].includes(host.run) && !host.compacting;
    if (!atBoundary || host.jobs.some((other) => "blocks" in JOBS[other])) return options;
    options.push(["the boundary is skipped", done]);
    if (host.run === "ending" || host.run === "aborted") return options;
    return [
      ...options,
      ["the boundary allows a summary", done],
      ["the boundary calls for a handoff", done, { when: isUnderWay }],
    ];
  }
  if (job === "openSession") {
    const next = { ...reopened(host), jobs: ["arrive" as const] };
    options.push(
      ["the handoff's session opens", next, { opens: "next" }],
      ["the handoff's session opens", next, { opens: "next, paused", label: "the handoff's session opens, paused" }],
    );
    // Here the search stays with the old session, whose goal must not run as well.
    return [...options, ["the old session closes", { ...done, allowed: null }], ["the handoff fails", done]];
  }
  return [...options, ...all(names, done)];
}

function reopened({ allowed, hushed }: Host): Host {
  return { ...OPENING, allowed, hushed };
}

/** Results that nothing is waiting for, and results for an earlier request while a new one is in flight. */
function stale({ jobs, compacting }: Host): Option[] {
  const due = new Set<SampleName>(jobs.flatMap((job) => JOBS[job].results));
  // These are sent at once, by code that has just seen that they are wanted.
  const sent = Object.values(JOBS).flatMap(({ results }): SampleName[] => results);
  const names = [...new Set(sent)].filter((name) => !/old session|new session|path is taken|goal check/.test(name));
  const late = [...names.filter((name) => !due.has(name)), ...(compacting ? [] : COMPACTION_ENDS)];
  const foreign = [
    ...new Set([...due, "/goal check ends", "the model adds a check", "the reviewer makes a request"] as const),
  ].filter((name) => ["ticket", "until", "id"].some((id) => id in sample[name]));
  return [
    ...late.map((name): Option => [name, {}, { stale: true, label: `late or again: ${name}` }]),
    ...foreign.map(
      (name): Option => [
        name,
        {},
        { stale: true, label: `for an earlier request: ${name}` },
        { ticket: "earlier", id: "earlier", until: 1 },
      ],
    ),
  ];
}

export function movesOf(host: Host): Move[] {
  const options: Option[] = host.run === "none" || host.run === "sent" ? outsideRuns(host) : inRun(host);
  // The listener sends both of `/compact`'s events in one go.
  if (host.run !== "cut") {
    if (!host.loaded) options.push(["Pi is ready", { loaded: true }]);
    // The model proposes a plan in a run, and `/plan` proposes a kept draft again at any time.
    if (!host.jobs.includes("savePlan")) options.push(["a plan is proposed", {}, { when: ({ planning }) => planning }]);
    if (host.compacting) options.push(["Pi starts to compact"], ...all(COMPACTION_ENDS, { compacting: null }));
    // `/goal check` does not run beside the checks of a pause.
    const commands = COMMANDS.filter((name) => name !== "/goal check ends" || !host.jobs.includes("recheck"));
    options.push(
      ...all([...commands, ...namesIn(SAMPLES.aside, /branch|missing/), "an effect throws"]),
      // The host forgets an arrival that no goal waits for, so one may come at any time.
      ...(host.jobs.includes("arrive") ? [] : all(JOBS.arrive.results)),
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
