import { BRAKES } from "../../../machines/run/tally.ts";
import { call, report, together } from "../../../scripts/scripted/script.ts";
import { FULL_TOKENS, HEAVY, LIGHT, NOTHING_SPENT, SLOW } from "../scene.ts";
import { always, answer, series } from "./build.ts";
import { question } from "./conversation.ts";

// The model works and reports, or its provider fails.

const work = ({ requests }) => call("write", { path: "scratch.txt", content: String(requests) });
export const carryOn = ({ status: { goal, burst } }) =>
  report("continue", `Finding ${goal?.turn}.${burst.nudges}.`, { nextAction: "Keep at it." });
const failure = (error, kind, delaysMs) => ({ error, failure: { kind, message: error, delaysMs } });
export const RETRY_SECONDS = [30, 120];
const RETRY_MS = RETRY_SECONDS.map((seconds) => seconds * 1000);
const FULL = { ...LIGHT, cacheRead: FULL_TOKENS };

export const complete = answer(report("complete"));

const overlong = (reply) =>
  series(Array(BRAKES.requestsPerTurn).fill(answer(reply)), (stage) => stage.held.size > 0 || stage.pi.session.isIdle, {
    long: true,
  });

export const replyMoves = {
  work: answer(work),
  "work at great cost": answer(work, always, HEAVY),
  "work for an hour": answer(call("read", { path: SLOW })),
  "work, filling the context": answer(work, always, FULL),
  "work for 50 requests": overlong(work),
  "call a missing tool for 50 requests": overlong(({ requests }) => call("missing", { requests })),
  loop: answer(together(...Array(BRAKES.repeats + 1).fill(call("read", { path: "cart.txt" })))),
  "question, filling the context": answer(question, always, FULL),
  continue: answer(carryOn),
  "continue at great cost": answer(carryOn, always, HEAVY),
  "continue, as before": answer(report("continue", "The same.", { nextAction: "The same." })),
  "continue, then a question": answer((scene) => together(carryOn(scene), question)),
  "continue twice": answer((scene) => together(carryOn(scene), carryOn(scene))),
  "work and continue": answer((scene) => together(work(scene), carryOn(scene))),
  complete,
  "complete, filling the context": answer(report("complete"), always, FULL),
  "work and complete": answer((scene) => together(work(scene), report("complete"))),
  ask: answer(report("ask", "Which currency?")),
  "ask at great cost": answer(report("ask", "Which currency?"), always, HEAVY),
  "work and ask": answer((scene) => together(work(scene), report("ask", "Which currency?"))),
  blocked: answer(report("blocked", "No key.", { blockerKey: "key" })),
  wait: answer(report("wait", "CI is running.", { waitSeconds: 600 })),
  "flawed reports": answer(together(...Array(BRAKES.failedReports).fill(report("continue")))),
  "provider overloaded": answer(failure("529 overloaded", "transient", RETRY_MS), always, NOTHING_SPENT),
  "provider refuses": answer(failure("400 bad request", "lasting", []), always, NOTHING_SPENT),
};
