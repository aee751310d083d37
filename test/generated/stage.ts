import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseSessionEntries } from "@earendil-works/pi-coding-agent";
import { onTestFinished, vi } from "vitest";
import * as scope from "../../effects/scope.ts";
import * as orchestrator from "../../machines/orchestrator.ts";
import { applyEntry, blankRecord, isJournalEntry } from "../../persistence/restore.ts";
import { createSandbox, writeFiles } from "../../scripts/scripted/sandbox.ts";
import { isReview, Script } from "../../scripts/scripted/script.ts";
import { trace } from "../../scripts/verify/transitions.ts";
import { startHost } from "../support/host.ts";
import { DISK_FULL, gist, HOUR_MS, LIGHT, SLOW, statesOf, TEST, VETOED } from "./scene.ts";

/** A timer this long waits for the test. */
const LONG_MS = 10_000;
const PATIENCE_MS = 30_000;
const DIALOGS = { question: /^Which/, plan: /^File: /m, patch: /^Apply this patch/ };
const real = { ...orchestrator, ...scope, now: Date.now, setTimeout };
const CHECK_TIMEOUT_MS = 600_000;

/** A check that says it is running, and waits to be told how to end. */
const CHECK = `echo $$ > ../checking
until [ -s ../verdict-$$ ]; do sleep 0.01; done
exit $(cat ../verdict-$$)
`;

export const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);

/** The charts as the branch that ends at `leaf`, or at the last line, leaves them. */
export function recordOf(lines, leaf) {
  const entries = parseSessionEntries(lines.join("\n"));
  const branch = [];
  let wanted = leaf ?? entries.at(-1).id;
  for (const entry of entries.toReversed()) {
    if (entry.id !== wanted) continue;
    branch.unshift(entry);
    wanted = entry.parentId;
  }
  return branch.filter(isJournalEntry).reduce((record, { data }) => applyEntry(record, data), blankRecord());
}

function kindOf({ tools, system, messages }) {
  if (isReview({ tools })) return "review";
  if (/side chat/.test(system) || messages.some(({ text }) => text.startsWith("This is a side question")))
    return "side";
  if (tools.length > 0) return "main";
  return /handoff documents/.test(system) ? "handoff" : "compaction";
}

/** The real Pi, in which whatever takes time waits to be told how to end: requests, dialogs, checks and timers. */
export class Stage {
  /** Every request so far, across restarts. */
  requests = [];
  /** The transitions that the running extension has really taken. */
  taken = new Set();
  /** What is being held, each as `{ kind, end }`. */
  held = new Set();
  /** Replies that are given at once, by the kind of request or the start of a dialog's title. */
  ready = {
    side: { text: "Round to cents." },
    Replace: true,
    "Send this": true,
    "A goal is": "Pause it and plan",
    "What should": "Shorter.",
  };
  // What the user or another extension has arranged.
  slowStart = false;
  slowEnd = false;
  /** For the next input only. */
  inputBecomes = undefined;
  diskFull = false;
  typingAhead = false;
  /** The last save failed, so the file is behind. */
  unsaved = false;

  static async open(settings = {}) {
    const stage = new Stage();
    stage.settings = settings;
    stage.sandbox = createSandbox({
      files: { "check.sh": CHECK, "cart.txt": "broken\n", "cart.test.js": TEST },
      piSettings: { retry: { enabled: false }, compaction: { keepRecentTokens: 1 } },
    });
    stage.#watch();
    await stage.start();
    onTestFinished(() => stage.close());
    return stage;
  }

  #watch() {
    vi.spyOn(Script.prototype, "answer").mockImplementation((request, signal) => this.#answer(request, signal));
    vi.spyOn(scope, "delay").mockImplementation((ms, signal) => {
      if (ms < LONG_MS && !this.typingAhead) return real.delay(Math.min(ms, 2), signal);
      return this.#hold(ms < LONG_MS ? "pause" : "sleep", signal).then(() => !signal.aborted);
    });
    vi.stubGlobal("setTimeout", (callback, ms, ...args) => {
      if (ms === CHECK_TIMEOUT_MS) this.checksDeadline = callback;
      return real.setTimeout(callback, ms, ...args);
    });
    let fresh = [];
    const advance = (snapshot, event, chart) => {
      for (const id of trace(snapshot, event)[2]) if (!this.taken.has(id) && this.taken.add(id)) fresh.push(id);
      return real.advanceChart(snapshot, event, chart);
    };
    vi.spyOn(orchestrator, "step").mockImplementation((world, event, models) => {
      fresh = [];
      return real.step(world, event, models ?? (this.dead ? undefined : advance));
    });
    vi.spyOn(orchestrator, "stepUnsaved").mockImplementation((world, event, message, models) => {
      // The step that could not be saved was thrown away.
      for (const id of fresh) this.taken.delete(id);
      return real.stepUnsaved(world, event, message, models ?? advance);
    });
  }

  #hold(kind, signal, more) {
    const { promise, resolve } = Promise.withResolvers();
    const held = { kind, ...more, end: (value) => this.held.delete(held) && resolve(value) };
    this.held.add(held);
    signal?.addEventListener("abort", () => held.end());
    if (signal?.aborted || this.dead) held.end();
    return promise;
  }

  async #answer(request, signal) {
    signal?.throwIfAborted();
    const kind = kindOf(request);
    if (!this.dead) this.requests.push({ ...request, kind });
    const reply = this.ready[kind] ?? (await this.#hold(kind, signal));
    signal?.throwIfAborted();
    return { usage: LIGHT, ...(reply ?? { error: "400 Pi is gone." }) };
  }

  #dialog = ({ title, detail, options }) => {
    const known = Object.keys(this.ready).find((start) => title.startsWith(start));
    if (known) return this.ready[known];
    const about = Object.keys(DIALOGS).find((kind) => DIALOGS[kind].test(title)) ?? title;
    return this.#hold("dialog", options?.signal, { about, title, choices: detail });
  };

  /** Another extension, and the disk. */
  #bystander = (api) => {
    api.on("before_agent_start", () => (this.slowStart ? this.#hold("start") : undefined));
    api.on("agent_end", () => (this.slowEnd ? this.#hold("end") : undefined));
    api.on("tool_call", ({ input }) => {
      if (input.path === SLOW) this.passTime(HOUR_MS);
      if (input.path !== VETOED) return;
      this.pi.session.clearQueue();
      return { block: true, terminate: true };
    });
    api.on("input", ({ text }) => {
      if (text.startsWith("/")) return;
      const result = this.inputBecomes;
      this.inputBecomes = undefined;
      return result;
    });
  };

  async start({ sessionFile, autoResume = false } = {}) {
    const { goal } = this.settings;
    writeFiles(this.sandbox.agentDir, { "statecraft.json": { ...this.settings, goal: { ...goal, autoResume } } });
    this.dead = false;
    const answers = Array(1000).fill(this.#dialog);
    this.pi = await startHost({ sandbox: this.sandbox, sessionFile, answers, extensions: [this.#bystander] });
  }

  /** As `kill -9` would: whatever Pi writes on its way out is undone. */
  async kill() {
    const [file, lines] = [this.file, linesOf(this.file)];
    Object.assign(this, { dead: true, slowStart: false, diskFull: false, unsaved: false });
    const closing = this.pi.close();
    for (const held of this.held) held.end();
    await closing;
    await this.pi.session.abort();
    await until(() => !this.isChecking());
    if (lines.length > 0) writeFileSync(file, `${lines.join("\n")}\n`);
    return file;
  }

  async close() {
    this.closing ??= this.kill().finally(() => {
      vi.restoreAllMocks();
      vi.unstubAllGlobals();
      Date.now = real.now;
      this.sandbox.remove();
    });
    await this.closing;
  }

  get leaf() {
    return this.pi.session.sessionManager.getLeafId();
  }

  get file() {
    return this.pi.session.sessionFile;
  }

  /** The next write of ours fails. */
  fillDisk() {
    const { sessionManager } = this.pi.session;
    this.diskFull = true;
    sessionManager.appendCustomEntry = (type, data) => {
      if (type === "statecraft") this.unsaved = this.diskFull;
      if (type !== "statecraft" || !this.diskFull)
        return Object.getPrototypeOf(sessionManager).appendCustomEntry.call(sessionManager, type, data);
      this.diskFull = false;
      throw new Error(DISK_FULL);
    };
  }

  holding = (...kinds) => [...this.held].filter(({ kind }) => kinds.includes(kind));

  end(kind, value) {
    for (const held of this.holding(kind)) held.end(value);
  }

  passTime(ms) {
    const before = Date.now;
    Date.now = () => before() + ms;
    this.end("sleep");
  }

  /** The process id of the check that is running, if any. */
  check() {
    try {
      const id = Number.parseInt(readFileSync(join(this.sandbox.root, "checking"), "utf8"), 10);
      return process.kill(id, 0) && id;
    } catch {
      return null;
    }
  }

  isChecking = () => this.check() !== null;

  async endCheck(code) {
    const id = this.check();
    writeFiles(this.sandbox.root, { [`verdict-${id}`]: `${code}\n` });
    await until(() => this.check() !== id);
  }

  async timeOutCheck() {
    const id = this.check();
    this.checksDeadline();
    await until(() => this.check() !== id);
  }

  /** Fails, rather than hangs, if a command never returns. */
  async perform(move, scene) {
    let ended = false;
    const performing = (async () => move.perform(this, scene))().finally(() => (ended = true));
    await Promise.all([performing, until(() => ended)]);
  }

  /** Types a prompt, and waits only until Pi has taken it up. */
  async say(text) {
    let ended = false;
    const { pi } = this;
    pi.type(text, "followUp")
      .catch((error) => this.dead || pi.errors.push(error))
      .finally(() => (ended = true));
    await until(() => ended || !pi.session.isIdle);
  }

  /** The scene, but for its status, which takes a command. */
  look() {
    const [lines, count] = [linesOf(this.file), (kind) => this.requests.filter((each) => each.kind === kind).length];
    return {
      requests: count("main"),
      drafts: count("handoff"),
      talked: lines.length > 0,
      handedOff: Boolean(this.pi.session.sessionManager.getHeader().parentSession),
      idle: this.pi.session.isIdle,
      starting: this.holding("start").length > 0,
      asked: this.holding("main").length > 0,
      summary: this.holding("handoff", "compaction")[0]?.kind ?? null,
      dialog: this.holding("dialog")[0]?.about ?? null,
      checking: this.isChecking(),
      reviewing: this.holding("review").length > 0,
      sleeping: this.holding("sleep").length > 0,
      saved: lines.length > 0 ? statesOf(recordOf(lines, this.leaf)) : null,
    };
  }

  /** Pi has disposed of the old session, and not yet put the new one in its place. */
  #isSwitching() {
    try {
      return !this.pi.session.extensionRunner.createContext().cwd;
    } catch {
      return true;
    }
  }

  /** Waits until `isRight` holds and nothing has changed for a few turns of the timers, or gives up. */
  async scene(isRight) {
    let [seen, calm] = ["", 0];
    await until(() => {
      const [scene, before] = [this.look(), seen];
      seen = JSON.stringify([scene, this.leaf]);
      calm = seen === before && isRight(scene) && !this.#isSwitching() ? calm + 1 : 0;
      return calm >= 3;
    }).catch(() => {});
    const status = gist(await this.pi.status());
    return { ...this.look(), status };
  }
}

export async function until(isDone) {
  for (const end = performance.now() + PATIENCE_MS; !isDone(); await sleep(1)) {
    if (performance.now() > end) throw new Error(`Waited in vain for ${isDone}`);
  }
}
