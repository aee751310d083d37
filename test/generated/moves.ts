import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import { vi } from "vitest";
import { NO_GOAL } from "../../machines/goal/context.ts";
import { BRAKES } from "../../machines/turn/tally.ts";
import { anyHas } from "../../machines/world.ts";
import { call, report, say, together } from "../../scripts/scripted/script.ts";
import { FULL_TOKENS, isUnderWay, isUnfinished, isWaiting, LIGHT, SUMMARY, VETOED } from "./scene.ts";
import { until } from "./stage.ts";

// What a user, a model or the world can do. Each move has:
//   when(scene)            whether it can be made
//   predict(model, scene)  the events that it stands for
//   perform(stage, scene)  the same on the real Pi
//   asks, stops            the user asks for work, or stops it

export const OBJECTIVE = "Mend the cart";
export const MAX_NUDGES = 2;
const CHECK = "sh check.sh";
const BOUND = { command: CHECK, source: "option" };
const HEAVY = { input: 30_000, output: 1 };
const HOUR_MS = 3600_000;

const always = () => true;
const unlocked = ({ status, saved }) => status.plan === "off" && !isHandingOff({ saved });
const isHandingOff = ({ saved }) => Boolean(saved?.handoff.startsWith("underWay"));

function command(line, event, when, more) {
  return {
    when,
    predict: (model, scene) => model.send(typeof event === "function" ? event(model, scene) : event),
    perform: (stage) => stage.pi.type(line),
    ...more,
  };
}

export function goalStart({ limits, ...spec } = {}) {
  const whole = { ...NO_GOAL, id: "goal", objective: OBJECTIVE, limits: { ...NO_GOAL.limits, ...limits }, ...spec };
  return { type: "goal.start", spec: whole };
}
const startGoal = (options, spec) =>
  command(`/goal ${OBJECTIVE} ${options}`, goalStart(spec), unlocked, { asks: true });

/** The model answers the request that is waiting. */
function answer(reply, when = always, usage = LIGHT) {
  const replyIn = (scene) => ({ usage, ...(typeof reply === "function" ? reply(scene) : reply) });
  return {
    when: (scene) => scene.asked && when(scene),
    predict: (model, scene) => model.respond(replyIn(scene)),
    perform: (stage, scene) => stage.end("main", replyIn(scene)),
  };
}

/** Moves in a row, with no choice between them. `isReady` tells the real Pi's readiness for the next. */
function series(moves, isReady, more) {
  return {
    when: moves[0].when,
    predict(model) {
      for (const move of moves) {
        if (move.when(model.scene())) move.predict(model, model.scene());
        model.proceed();
      }
    },
    async perform(stage, scene) {
      for (const [index, move] of moves.entries()) {
        if (index > 0) await until(() => isReady(stage));
        const now = { ...scene, ...stage.look() };
        if (move.when(now)) await move.perform(stage, now);
      }
    },
    ...more,
  };
}

const work = ({ requests }) => call("write", { path: "scratch.txt", content: String(requests) });
const carryOn = ({ status: { goal, burst } }) =>
  report("continue", `Finding ${goal?.turn}.${burst.nudges}.`, { nextAction: "Keep at it." });
const question = call("question", { question: "Which currency?", options: [{ label: "Euro" }] });
const failure = (error, kind, delaysMs) => ({ error, failure: { kind, message: error, delaysMs } });
const FULL = { ...LIGHT, cacheRead: FULL_TOKENS };

const prompt = {
  asks: true,
  when: ({ idle, sleeping, status }) => idle && (!sleeping || status.goal?.state === "waiting"),
  predict: (model) => Object.assign(model, { opening: { typed: "Use euros." } }),
  perform: (stage) => stage.say("Use euros."),
};
const complete = answer(report("complete"));
const text = answer(say("I looked at it."));

const overlong = (reply) =>
  series(Array(BRAKES.requestsPerTurn).fill(answer(reply)), (stage) => stage.held.size > 0 || stage.pi.session.isIdle, {
    long: true,
  });

function summary(reply, how) {
  return {
    when: (scene) => scene.summary !== null,
    predict: (model) => model.summarized(how, reply.usage),
    async perform(stage, { summary }) {
      stage.end(summary, reply);
      if (summary === "handoff") return;
      // Pi makes a second request when it cuts inside a turn.
      stage.ready.compaction = { ...reply, usage: { input: 0, output: 0 } };
      await until(() => !stage.pi.session.isCompacting);
      stage.ready.compaction = undefined;
    },
  };
}
const summaryArrives = summary(SUMMARY, "compacted");

const compact = {
  when: ({ talked, summary, starting }) => talked && !summary && !starting,
  predict: (model) => (model.run ? Object.assign(model, { aborted: "compact" }) : model.compact()),
  async perform(stage) {
    let ended = false;
    void stage.pi.session
      .compact()
      .catch(() => {})
      .finally(() => (ended = true));
    await until(() => ended || stage.holding("compaction").length > 0);
  },
};

/** The user types /compact while another extension holds up the end of the run. */
function compactAfter(last) {
  return {
    when: last.when,
    predict(model, scene) {
      last.predict(model, scene);
      while (model.calls.length > 0) model.nextCall();
      model.sure &&= model.terminates && !model.blockedIn && !model.queued;
      model.aborted = "compact";
    },
    async perform(stage, scene) {
      stage.slowEnd = true;
      last.perform(stage, scene);
      await until(() => stage.holding("end", "main", "compaction").length > 0 || stage.isChecking());
      const compacting = compact.perform(stage);
      Object.assign(stage, { slowEnd: false }).end("end");
      await compacting;
    },
  };
}

function queue(how) {
  return {
    asks: true,
    when: ({ asked, checking, dialog }) => asked || checking || dialog === "question",
    predict(model) {
      model.sure &&= model.queued === 0;
      Object.assign(model, { queued: 1, steers: how === "steer" });
    },
    perform: (stage) => stage.pi.type("And the tax.", how),
  };
}

function restart(autoResume) {
  return {
    asks: autoResume,
    stops: !autoResume,
    when: ({ talked }) => talked,
    predict: (model) =>
      Object.assign(model, { autoResume, slowStart: false, diskFull: false, canReport: true }).open("restart"),
    perform: async (stage) => stage.start({ sessionFile: await stage.kill(), autoResume }),
  };
}

function goBack(lost) {
  return {
    stops: true,
    rewinds: true,
    when: ({ handedOff }) => handedOff,
    predict(model) {
      const { saved, messages } = model.left;
      Object.assign(model, { messages, lost, left: null, autoResume: false, slowStart: false, diskFull: false });
      model.open("restart", { saved, targetMissing: lost });
    },
    async perform(stage) {
      const sessionFile = stage.pi.session.sessionManager.getHeader().parentSession;
      const file = await stage.kill();
      if (lost) rmSync(file);
      await stage.start({ sessionFile });
    },
  };
}

const verdict = (passed) => ({
  passed,
  summary: `${CHECK} passed`,
  excerpt: "",
  changes: null,
  checkChanged: false,
  at: 0,
});
function checkEnds(passed) {
  return {
    proves: passed,
    when: ({ checking }) => checking,
    predict(model) {
      const { check } = model;
      model.check = null;
      model.send({ ...check, verdict: verdict(passed), output: "" });
    },
    perform: (stage) => stage.endCheck(passed ? 0 : 1),
  };
}

const promote = {
  asks: true,
  when: always,
  predict(model) {
    const id = `answer-${++model.promotions}`;
    model.send({ type: "aside.promote", id, title: "How?", text: `promoted ${id}` });
  },
  async perform(stage) {
    const seen = stage.pi.notices.length;
    await stage.pi.type("/side How?");
    await until(() => stage.pi.notices.slice(seen).some(({ text }) => text === stage.ready.side.text));
    await stage.pi.type("/side promote");
  },
};

const PLAN = "# Mend the cart\n\n## Steps\n\n1. Round to cents.\n";
const PLAN_CHOICES = ["keep", "implement", "goal", "fresh", "save"];

function choose(choice, taken = false) {
  return {
    asks: choice !== "save",
    when: ({ dialog }) => dialog === "plan",
    predict(model) {
      const { ticket, draft } = model.world.plan.context;
      model.dialog = null;
      if (choice === "keep") return model.send({ type: "plan.declined", ticket, draft, feedback: "Shorter." });
      model.send({ type: "plan.approved", ticket, draft, choice });
      if (taken) model.send({ type: "plan.proposed", ticket, draft });
      else model.send({ type: "plan.saved", ticket, choice, spec: goalStart().spec });
    },
    async perform(stage) {
      const [{ choices, title }] = stage.holding("dialog");
      if (taken) stage.pi.write({ [/^File: (.*)$/m.exec(title)[1]]: "Someone else's.\n" });
      stage.end("dialog", choices[PLAN_CHOICES.indexOf(choice)]);
    },
  };
}

const intent = (name, more) => call("semantic_intent", { intent: name, ...more });
const isSemantic = ({ status }) => status.semantic === "on";
const CART = `doc_${hash("sha256", "cart.txt").slice(0, 10)}`;
const patch = together(
  intent("inspect"),
  intent("modify", { documents: [CART] }),
  call("semantic_patch", {
    summary: "Mend it",
    edits: [{ document: CART, oldText: "broken", newText: "less broken" }],
  }),
);

function review(approved) {
  return {
    when: ({ dialog }) => dialog === "patch",
    predict(model) {
      model.dialog = null;
      model.send({ type: "dialog.closed" });
      model.send({ type: approved ? "semantic.approved" : "semantic.refused", ticket: "call" });
    },
    perform: (stage) => stage.end("dialog", approved),
  };
}

export const moves = {
  // The user.
  prompt,
  chat: series([prompt, text], (stage) => stage.holding("main", "start", "compaction").length > 0, { asks: true }),
  "follow-up": queue("followUp"),
  steer: queue("steer"),
  escape: {
    stops: true,
    when: ({ idle, starting }) => !idle && !starting,
    predict: (model) => (model.run ? Object.assign(model, { aborted: "escape" }) : model.summarized("cancelled")),
    perform: (stage) => stage.pi.session.abort(),
  },
  "answer the question": {
    when: ({ dialog }) => dialog === "question",
    predict(model) {
      model.dialog = null;
      model.send({ type: "dialog.closed" });
      model.finishCall(false);
    },
    perform: (stage) => stage.end("dialog", stage.holding("dialog")[0].choices[0]),
  },
  "/goal": startGoal(""),
  "/goal --check": startGoal(`--check "${CHECK}"`, { check: BOUND }),
  "/goal --turns 1": startGoal("--turns 1", { limits: { turns: 1 } }),
  "/goal --tokens": startGoal("--tokens 20k", { limits: { tokens: 20_000 } }),
  "/goal --fresh": startGoal("--fresh", { fresh: true }),
  "/goal pause": command(
    "/goal pause",
    { type: "goal.pause" },
    (s) => isUnderWay(s.status) || s.saved?.goal === "unfinished.suspended",
    { stops: true },
  ),
  "/goal resume": command("/goal resume", { type: "goal.resume", limits: {} }, (s) => isUnfinished(s.status), {
    asks: true,
  }),
  "/goal resume --check": {
    predict: (model) => model.send({ type: "goal.resume", limits: {}, changes: { check: BOUND } }),
    asks: true,
    when: ({ status }) => isUnfinished(status),
    async perform(stage) {
      const old = stage.look().saved?.goal.endsWith("verifying") && stage.check();
      await stage.pi.type(`/goal resume --check "${CHECK}"`);
      await until(() => stage.check() !== old);
    },
  },
  "/goal done": command("/goal done", { type: "goal.close" }, (s) => isUnfinished(s.status)),
  "/goal clear": command("/goal clear", { type: "goal.clear" }, (s) => s.status.goal !== null, { stops: true }),
  "/goal edit": {
    asks: true,
    when: (scene) => isUnfinished(scene.status) && scene.status.goal.objective === OBJECTIVE,
    predict(model) {
      const { check } = model.world.goal.context;
      model.send({
        type: "goal.edit",
        terms: { objective: `${OBJECTIVE} today`, check, file: null, checkDigest: null },
      });
    },
    perform(stage) {
      stage.ready.Edit = `${OBJECTIVE} today`;
      return stage.pi.type("/goal edit");
    },
  },
  "/goal check": {
    when: ({ status, checking }) => status.goal?.state === "paused" && !checking,
    predict(model) {
      model.sure &&= model.world.goal.context.check !== null;
      model.send({ type: "goal.checked", id: "goal", verdict: verdict(true) });
    },
    async perform(stage) {
      let ended = false;
      const typed = stage.pi.type("/goal check").finally(() => (ended = true));
      await until(() => ended || stage.isChecking());
      if (!ended) await stage.endCheck(0);
      await typed;
    },
  },
  "/go-on-mode on": command(
    "/go-on-mode on",
    { type: "burst.start", id: "burst", limit: MAX_NUDGES },
    (s) => s.talked && s.status.burst.state === "off",
    { asks: true },
  ),
  "/go-on-mode off": command("/go-on-mode off", { type: "burst.stop" }, (s) => s.status.burst.state === "on", {
    stops: true,
  }),
  "/handoff": {
    when: (scene) => scene.talked && !isHandingOff(scene),
    // It is refused if it would abort a run with a message queued.
    predict: (model) =>
      (model.queued && anyHas(model.world, "in-turn")) || model.send({ type: "handoff.start", focus: "", by: "user" }),
    perform: (stage) => stage.pi.type("/handoff"),
  },
  "/handoff cancel": command("/handoff cancel", { type: "handoff.cancelled" }, isHandingOff, { stops: true }),
  "/compact": compact,
  "complete, and /compact as the run ends": compactAfter(complete),
  "continue, the follow-up withdrawn, and /compact": compactAfter(
    answer((scene) => together(carryOn(scene), call("read", { path: VETOED }))),
  ),
  "prompt typed during /compact": {
    asks: true,
    when: ({ summary, saved }) => summary === "compaction" && /external|interrupting/.test(saved.compaction),
    predict(model) {
      model.summarized("compacted");
      Object.assign(model, { opening: { typed: "Use euros." }, sure: model.sure && !model.slowStart }).begin();
    },
    async perform(stage, scene) {
      stage.typingAhead = true;
      await summaryArrives.perform(stage, scene);
      stage.typingAhead = false;
      await prompt.perform(stage);
      await until(() => stage.holding("main", "start").length > 0);
      stage.end("pause");
    },
  },
  promote,
  "promote, rewritten by an extension": {
    ...promote,
    when: (scene) => scene.idle && !isWaiting(scene) && scene.status.queue === 0,
    predict(model) {
      promote.predict(model);
      model.opening = { typed: "Rewritten." };
    },
    async perform(stage) {
      stage.inputBecomes = { action: "transform", text: "Rewritten." };
      await promote.perform(stage);
      await until(
        () => stage.holding("main", "start").length > 0 || stage.unsaved || stage.look().saved?.aside.includes("held"),
      );
      stage.inputBecomes = undefined;
    },
  },
  "/plan": command("/plan", { type: "plan.enter", task: "", lent: [] }, (s) => unlocked(s) && !isUnderWay(s.status)),
  "/plan off": {
    when: ({ status, starting }) => status.plan !== "off" && !starting,
    predict(model) {
      if (model.run) model.aborted = "escape";
      if (model.blockedIn) model.interrupt();
      model.send({ type: "plan.leave" });
    },
    perform: (stage) => stage.pi.type("/plan off"),
  },
  ...Object.fromEntries(PLAN_CHOICES.map((choice) => [`choose ${choice}`, choose(choice)])),
  "choose save, the path taken": choose("save", true),
  "/semantic on": command("/semantic on", { type: "semantic.enter" }, (scene) => !isSemantic(scene)),
  "/semantic off": command("/semantic off", { type: "semantic.leave" }, isSemantic),
  "approve the patch": review(true),
  "decline the patch": review(false),
  "turn goal_update off": {
    when: ({ asked }) => asked,
    predict: (model) => Object.assign(model, { canReport: false }),
    perform: ({ pi: { session } }) =>
      session.setActiveToolsByName(session.getActiveToolNames().filter((name) => name !== "goal_update")),
    changesTools: true,
  },

  // The model.
  text,
  "text: done": answer(say("Everything is done.")),
  "text: question": answer(say("Which currency should I use?")),
  work: answer(work),
  "work at great cost": answer(work, always, HEAVY),
  "work, filling the context": answer(work, always, FULL),
  "work for 50 requests": overlong(work),
  "call a missing tool for 50 requests": overlong(({ requests }) => call("missing", { requests })),
  loop: answer(together(...Array(BRAKES.repeats + 1).fill(call("read", { path: "cart.txt" })))),
  question: answer(question),
  "question, filling the context": answer(question, always, FULL),
  continue: answer(carryOn),
  "continue, as before": answer(report("continue", "The same.", { nextAction: "The same." })),
  "continue, then a question": answer((scene) => together(carryOn(scene), question)),
  "continue twice": answer((scene) => together(carryOn(scene), carryOn(scene))),
  "work and continue": answer((scene) => together(work(scene), carryOn(scene))),
  complete,
  "complete, filling the context": answer(report("complete"), always, FULL),
  "work and complete": answer((scene) => together(work(scene), report("complete"))),
  ask: answer(report("ask", "Which currency?")),
  "work and ask": answer((scene) => together(work(scene), report("ask", "Which currency?"))),
  blocked: answer(report("blocked", "No key.", { blockerKey: "key" })),
  wait: answer(report("wait", "CI is running.", { waitSeconds: 600 })),
  "propose a plan": answer(call("create_plan", { content: PLAN }), ({ status }) => status.plan === "planning"),
  inspect: answer(intent("inspect"), isSemantic),
  verify: answer(intent("verify"), isSemantic),
  "malformed intent": answer(intent("guess"), isSemantic),
  "propose a patch": answer(patch, isSemantic),
  "flawed reports": answer(together(...Array(BRAKES.failedReports).fill(report("continue")))),

  // The world.
  "provider overloaded": answer(failure("529 overloaded", "transient", [30_000, 120_000]), always, {
    input: 0,
    output: 0,
  }),
  "provider refuses": answer(failure("400 bad request", "lasting", []), always, { input: 0, output: 0 }),
  "check passes": checkEnds(true),
  "check fails": checkEnds(false),
  "summary arrives": summaryArrives,
  "summary arrives at great cost": summary({ ...SUMMARY, usage: HEAVY }, "compacted"),
  "summary fails": summary({ error: "400 no", usage: { input: 0, output: 0 } }, "failed"),
  "time passes": {
    when: ({ sleeping, status }) => sleeping && status.goal?.state === "waiting",
    predict(model) {
      const until = model.timer;
      model.timer = null;
      model.send({ type: "timer.fired", until });
    },
    perform: (stage) => stage.passTime(2 * HOUR_MS),
  },
  "the disk fills": {
    when: ({ talked }) => talked,
    predict: (model) => Object.assign(model, { diskFull: true }),
    perform: (stage) => stage.fillDisk(),
  },
  "an extension slows the next start": {
    when: ({ starting }) => !starting,
    predict: (model) => Object.assign(model, { slowStart: true }),
    perform: (stage) => Object.assign(stage, { slowStart: true }),
  },
  "the run starts": {
    when: ({ starting }) => starting,
    predict: (model) => model.begin(),
    perform: (stage) => Object.assign(stage, { slowStart: false }).end("start"),
  },
  "/goal, swallowed by an extension": {
    asks: true,
    when: (scene) => scene.idle && !scene.sleeping && !scene.summary && unlocked(scene) && scene.status.queue === 0,
    predict(model) {
      model.send(goalStart());
      model.opening = null;
      model.send({ type: "run.unstarted", failure: { kind: "lasting", message: "", delaysMs: [] } });
    },
    async perform(stage) {
      stage.inputBecomes = { action: "handled" };
      await stage.pi.type(`/goal ${OBJECTIVE}`);
      await stage.scene(() => true);
      stage.inputBecomes = undefined;
      stage.passTime(HOUR_MS);
    },
  },
  restart: restart(false),
  "restart with autoResume": restart(true),
  "restart with a prompt": {
    ...restart(false),
    asks: true,
    stops: false,
    predict(model) {
      restart(false).predict(model);
      Object.assign(model, { opening: { typed: "Use euros." } }).begin();
    },
    async perform(stage) {
      const sessionFile = await stage.kill();
      // The prompt on a command line comes before any timer of the start-up has run.
      vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
      try {
        await stage.start({ sessionFile });
        await prompt.perform(stage);
        await until(() => stage.holding("main", "compaction").length > 0);
        vi.advanceTimersByTime(1);
      } finally {
        vi.useRealTimers();
      }
    },
  },
  "/reload": {
    when: ({ idle }) => idle,
    predict: (model) => model.open("reload", { saved: model.diskFull ? model.saved : model.world }),
    perform: (stage) => stage.pi.session.reload(),
  },
  "go back to the old session": goBack(false),
  "go back, the new session lost": goBack(true),
};

for (const [name, move] of Object.entries(moves)) moves[name] = { ...move, name };
