import { step, stepUnsaved } from "../../../machines/orchestrator.ts";
import { statusOf } from "../../../machines/status.ts";
import { anyHas, chartNames } from "../../../machines/world.ts";
import { toRecord } from "../../../persistence/record.ts";
import { DISK_FULL, FULL_TOKENS, gist, NOTHING_SPENT, SUMMARY, statesOf } from "../scene.ts";
import { EFFECTS } from "./effects.ts";
import { BLANK, remembered } from "./memo.ts";
import { firstRuns, runChecks } from "./proofs.ts";
import { TOOLS } from "./tools.ts";

/** What a process holds, and loses when it ends. */
const AT_REST = {
  /** Where Pi's run stands: "starting", "preparing", "asking", "calling", "boundary", or null. */
  run: null,
  /** The message that opens the next run. */
  opening: null,
  unsent: false,
  /** "escape", "ours" or "compact". */
  aborted: null,
  /** The response's tool calls that have yet to run, and the one that is waiting. */
  calls: [],
  blockedIn: null,
  /** The user's queued messages, and whether they steer or follow the run. */
  queued: 0,
  steers: false,
  summary: null,
  /** The user has chosen to pause the goal in the session that the handoff opens. */
  goesPaused: false,
  dialog: null,
  /** While the project's check runs: the event that each outcome of it leads to. */
  check: null,
  reviewing: false,
  /** The goal's new checks must run before the next request. */
  holdsRequest: false,
  /** The job of the long timer that is set. */
  timer: null,
  /** Events that effects are about to send by themselves. */
  inbox: [],
};

/**
 * Our belief about Pi: its agent loop in outline, around the real charts. It predicts the scene after each move, and
 * replaying the moves on the real Pi tests the belief and our effects at once.
 */
export class Model {
  moves = [];
  taken = new Set();
  /** False once the moves have gone where this outline cannot tell what Pi does. */
  sure = true;
  world = BLANK;
  saved = BLANK;
  /** The session that the last handoff left. */
  left = null;
  /** Only a slow tool moves the clock, so that equal states stay equal. */
  now = 0;
  requests = 0;
  drafts = 0;
  promotions = 0;
  /** The conversation's length, and how much of it no compaction has covered. */
  messages = 0;
  uncompacted = 0;
  /** How often the project's files have changed, and at which of those times its test was skipped. */
  edits = 0;
  testSkippedAt = 0;
  // What the user or another extension has arranged.
  slowStart = false;
  diskFull = false;
  canReport = true;
  autoResume = false;

  constructor() {
    this.open("restart");
    this.proceed();
  }

  after(move) {
    const next = Object.assign(Object.create(Model.prototype), this);
    Object.assign(next, { moves: [...this.moves, move], taken: new Set(this.taken) });
    move.predict(next, this.scene());
    next.proceed();
    return next;
  }

  scene() {
    const { world, run, summary } = this;
    return {
      requests: this.requests,
      drafts: this.drafts,
      talked: this.messages > 0,
      handedOff: this.left !== null,
      idle: !run && summary !== "compaction",
      starting: run === "starting",
      asked: run === "asking",
      summary,
      dialog: this.dialog?.kind ?? null,
      checking: this.check !== null,
      reviewing: this.reviewing,
      sleeping: this.timer !== null || (world.run.matches("starting") && !this.unsent),
      status: gist(statusOf(world)),
      saved: this.messages > 0 ? statesOf(toRecord(this.saved)) : null,
    };
  }

  send(unstamped) {
    const event = { ...unstamped, at: this.now, userWaiting: this.queued > 0 };
    const taken = [];
    const advance = (snapshot, heard) => {
      if (!snapshot.machine.events.includes(heard.type)) return [snapshot, []];
      const [next, actions, ids] = remembered(snapshot, heard);
      taken.push(...ids);
      return [next, actions];
    };
    let next = step(this.world, event, advance);
    if (
      next.world !== this.world &&
      chartNames.some((name) => name !== "run" && next.world[name] !== this.saved[name])
    ) {
      if (this.diskFull) {
        taken.length = 0;
        next = stepUnsaved(this.world, event, `The session could not be saved (${DISK_FULL})`, advance);
      } else this.saved = next.world;
      this.diskFull = false;
    }
    this.world = next.world;
    for (const id of taken) this.taken.add(id);
    for (const { type, params } of next.effects) EFFECTS[type]?.(this, params, event);
  }

  /** Ends the job that this chart awaits, or tells of its progress. */
  answerJob(chart, event) {
    this.send({ ...event, job: this.world[chart].context.job });
  }

  soon(event) {
    this.inbox = [...this.inbox, event];
  }

  receive() {
    const [event, ...inbox] = this.inbox;
    this.inbox = inbox;
    this.send(event);
  }

  /** Loads a session, as `session_start` does. */
  open(cause, { saved = this.saved, targetMissing = false } = {}) {
    Object.assign(this, AT_REST, { saved, world: { ...saved, run: BLANK.run } });
    this.send({ type: "restored", cause, autoResume: this.autoResume, targetMissing });
    this.soon({ type: "pi.ready" });
  }

  handOff() {
    this.send({ type: "handoff.opened", target: "/new" });
    const { goal, plan, semantic, aside } = this.leaving;
    this.left = { saved: this.saved, messages: this.messages };
    Object.assign(this, { messages: this.messages + 1, uncompacted: 0, canReport: true, leaving: null });
    // The new session has a writer of its own, which a full disk in the old one does not reach.
    this.sure &&= !this.diskFull;
    const carried = { ...BLANK, plan, semantic, aside, ...(goal.matches("unfinished") && { goal }) };
    Object.assign(this, { world: carried, saved: carried });
    if (this.goesPaused) this.send({ type: "handoff.paused" });
    this.open("handoff");
    this.inbox = [{ type: "handoff.arrived" }, ...this.inbox];
  }

  /** Lets Pi go on until it has to wait for someone. */
  proceed() {
    for (;;) {
      if (this.inbox.length > 0) this.receive();
      else if (this.leaving) this.handOff();
      else if (!this.run && this.opening) {
        this.run = "starting";
        if (!this.slowStart) this.begin();
      } else if (this.run === "preparing" && (this.aborted || !this.holdsRequest)) this.request();
      else if (this.run === "asking" && this.aborted) this.respond({ aborted: true });
      else if (this.run === "calling" && this.blockedIn && this.aborted) this.interrupt();
      else if (this.blockedIn === "create_plan" && !this.world.plan.context.job) this.finishCall(true);
      else if (this.run === "calling" && !this.blockedIn) this.nextCall();
      else if (this.run === "boundary" && this.summary && this.aborted) this.summarized("cancelled");
      else if (this.run === "boundary" && !this.summary) this.nextTurn();
      else return;
    }
  }

  begin() {
    const { opening } = this;
    Object.assign(this, { opening: null, slowStart: false });
    this.send({ type: "run.started" });
    this.ask(opening);
  }

  ask({ typed, asUser } = {}) {
    this.send({ type: "request.starting", canReport: this.canReport });
    if (typed) this.send({ type: "user.message", text: typed, late: this.world.run.matches("stopping") });
    if (typed || asUser) this.messages++;
    if (asUser?.startsWith("promoted ")) this.send({ type: "aside.delivered", id: asUser.split(" ")[1] });
    if (!this.holdsRequest || this.aborted) return this.request();
    this.run = "preparing";
    const unrun = this.world.goal.context.checks.filter(({ before }) => !before);
    runChecks(this, unrun, firstRuns(this));
  }

  request() {
    if (this.run === "preparing") this.check = null;
    this.run = "asking";
    if (!this.aborted) this.requests++;
  }

  respond(reply) {
    const { usage = NOTHING_SPENT, error, aborted, calls = [] } = reply;
    const answered = !error && !aborted;
    Object.assign(this, { reply, calls, run: "calling", terminates: true, messages: this.messages + 1 });
    this.spend(usage, answered);
    if (!answered) return;
    this.uncompacted++;
    this.send({ type: "context.measured", filled: usage.cacheRead >= FULL_TOKENS ? 1 : 0 });
  }

  spend({ input, output }, answered = false) {
    // Whether this has anything to save depends on the clock.
    if (this.diskFull && input === 0) this.sure = false;
    this.send({ type: "usage.spent", tokens: input + output, cost: 0, answered });
  }

  nextCall() {
    const [call, ...calls] = this.calls;
    this.calls = calls;
    if (!call) return this.endTurn();
    this.call = call;
    if (this.aborted) return this.finishCall(false);
    this.blockedIn = call.name;
    (TOOLS[call.name] ?? (() => this.finishCall(false)))(this, call.args);
  }

  finishCall(terminate) {
    const { name, args } = this.call;
    Object.assign(this, { blockedIn: null, terminates: this.terminates && terminate });
    if (name !== "goal_update" && anyHas(this.world, "loop"))
      this.send({ type: "tool.done", name, fingerprint: JSON.stringify(args), ran: name !== "missing", quick: true });
  }

  /** An abort reaches the tool that is waiting. */
  interrupt() {
    const { blockedIn } = this;
    if (blockedIn.startsWith("semantic")) this.answerJob("semantic", { type: "semantic.refused", reason: "" });
    Object.assign(this, { dialog: null, check: null, reviewing: false });
    if (blockedIn === "question") this.send({ type: "dialog.closed" });
    if (blockedIn === "create_plan") this.answerJob("plan", { type: "plan.failed" });
    if (this.blockedIn) this.finishCall(blockedIn !== "question");
  }

  endTurn() {
    const { world, reply } = this;
    this.run = "boundary";
    if (!world.compaction.matches("due")) return;
    const goesOn = !reply.error && !this.aborted && !world.run.matches({ running: "closing" });
    const wantsHandoff = world.goal.context.fresh && world.goal.matches({ unfinished: "active" });
    this.sure &&= this.uncompacted > 1;
    const facts = { goesOn, wantsHandoff, othersCompact: false, hasOlderPart: true };
    this.answerJob("compaction", { type: "compaction.boundary", ...facts });
  }

  nextTurn() {
    if (!this.terminates && !(this.queued > 0 && this.steers)) return this.ask();
    if (this.queued > 0 && !this.reply.aborted) {
      this.sure &&= !this.reply.error;
      this.queued--;
      return this.ask({ typed: "And the tax." });
    }
    const { aborted, reply } = this;
    Object.assign(this, { run: null, aborted: null });
    if (aborted === "compact") this.compact();
    const how = { compact: "compacting" }[aborted] ?? (aborted ? "aborted" : reply.error ? "failed" : "completed");
    this.send({ type: "run.settled", outcome: { how, text: reply.text ?? "", failure: reply.failure } });
  }

  compact() {
    this.sure &&= this.uncompacted > 0;
    this.summary = "compaction";
    this.send({ type: "compaction.started" });
  }

  /** The summary that is under way ends: "compacted", "failed" or "cancelled". */
  summarized(how, usage = SUMMARY.usage) {
    const { summary, run } = this;
    this.summary = null;
    if (how === "compacted") this.spend(usage);
    if (summary === "handoff") {
      if (how !== "compacted")
        return this.answerJob("handoff", { type: "handoff.failed", message: "Handoff failed at the provider:" });
      return this.answerJob("handoff", {
        type: "handoff.drafted",
        document: SUMMARY.text,
        basis: String(this.messages),
      });
    }
    if (how === "compacted") this.uncompacted = 0;
    const { job } = this.world.compaction.context;
    this.soon(run ? { type: "summary.ended", job, how } : { type: "compaction.ended", how });
  }
}
