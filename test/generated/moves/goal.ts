import { NO_GOAL } from "../../../machines/goal/context.ts";
import { isUnderWay, isUnfinished, isUnlocked } from "../scene.ts";
import { until } from "../stage.ts";
import { command } from "./build.ts";

// The commands of goals and bursts, and the end of a check.

export const OBJECTIVE = "Mend the cart";
export const MAX_NUDGES = 2;
const CHECK = "sh check.sh";
const BOUND = { command: CHECK, source: "option" };

export function goalStart({ limits, ...spec } = {}) {
  const whole = { ...NO_GOAL, id: "goal", objective: OBJECTIVE, limits: { ...NO_GOAL.limits, ...limits }, ...spec };
  return { type: "goal.start", spec: whole };
}

function startGoal(options, spec) {
  // A goal that replaces its twin is still a change to save.
  const event = ({ world }) => goalStart({ ...spec, id: world.goal.context.id === "goal" ? "next" : "goal" });
  return command(`/goal ${OBJECTIVE} ${options}`, event, isUnlocked, { asks: true });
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

export const goalMoves = {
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
      model.send({ type: "goal.checked", id: model.world.goal.context.id, verdict: verdict(true) });
    },
    async perform(stage) {
      let ended = false;
      const typed = stage.pi.type("/goal check").finally(() => (ended = true));
      await until(() => ended || stage.isChecking());
      if (!ended) await stage.endCheck(0);
      await typed;
    },
  },
  "check passes": checkEnds(true),
  "check fails": checkEnds(false),
  "/go-on-mode on": command(
    "/go-on-mode on",
    { type: "burst.start", id: "burst", limit: MAX_NUDGES },
    (s) => s.talked && s.status.burst.state === "off",
    { asks: true },
  ),
  "/go-on-mode off": command("/go-on-mode off", { type: "burst.stop" }, (s) => s.status.burst.state === "on", {
    stops: true,
  }),
};
