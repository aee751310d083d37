import { newCheck } from "../../../machines/goal/checks.ts";
import { NO_GOAL } from "../../../machines/goal/context.ts";
import { examination } from "../model/proofs.ts";
import { CHECK, isUnderWay, isUnfinished, isUnlocked, isWaiting } from "../scene.ts";
import { until } from "../stage.ts";
import { command } from "./build.ts";
import { prompt } from "./conversation.ts";

// The commands of goals and bursts.

export const OBJECTIVE = "Mend the cart";
export const MAX_NUDGES = 3;
const BOUND = [newCheck(CHECK, "option")];

export function goalStart({ limits, ...spec } = {}) {
  const whole = { ...NO_GOAL, id: "goal", objective: OBJECTIVE, limits: { ...NO_GOAL.limits, ...limits }, ...spec };
  return { type: "goal.start", spec: whole };
}

function startGoal(options, spec) {
  // A goal that replaces its twin is still a change to save.
  const event = ({ world }) => goalStart({ ...spec, id: world.goal.context.id === "goal" ? "next" : "goal" });
  return command(`/goal ${OBJECTIVE} ${options}`, event, isUnlocked, { asks: true });
}

/** Most searches are about something else than how a goal ends. */
const startUnreviewed = (options, spec) => startGoal(`${options} --no-review`, { ...spec, review: "never" });

function resume(options, changes) {
  const event = { type: "goal.resume", limits: {}, changes };
  return command(`/goal resume ${options}`, event, (s) => isUnfinished(s.status), { asks: true });
}

const startBudgeted = startGoal("--tokens 20k", { limits: { tokens: 20_000 } });

export const goalMoves = {
  "/goal": startUnreviewed(""),
  "/goal --check": startGoal(`--check "${CHECK}"`, { checks: BOUND, checksAreTheAsk: true }),
  "/goal --check --turns 1": startGoal(`--check "${CHECK}" --turns 1`, {
    checks: BOUND,
    checksAreTheAsk: true,
    limits: { turns: 1 },
  }),
  "/goal --turns 1": startUnreviewed("--turns 1", { limits: { turns: 1 } }),
  "/goal --tokens": startBudgeted,
  "/goal --tokens, and a prompt right behind": {
    asks: true,
    when: (scene) => scene.idle && !isWaiting(scene) && isUnlocked(scene),
    predict(model) {
      startBudgeted.predict(model);
      model.proceed();
      model.sure &&= model.run !== null;
      Object.assign(model, { queued: model.queued + 1, steers: false });
    },
    async perform(stage) {
      await startBudgeted.perform(stage);
      await prompt.perform(stage);
    },
  },
  "/goal --time": startUnreviewed("--time 30m", { limits: { ms: 30 * 60_000 } }),
  "/goal --fresh": startUnreviewed("--fresh", { fresh: true }),
  "/goal pause": command(
    "/goal pause",
    { type: "goal.pause" },
    (s) => isUnderWay(s.status) || /suspended|rechecking/.test(s.saved?.goal),
    { stops: true },
  ),
  "/goal resume": resume(""),
  "/goal resume --check": resume(`--check "${CHECK}"`, { checks: BOUND }),
  "/goal resume --tests-may-change": resume("--tests-may-change", { testsMayChange: true }),
  "/goal done": command("/goal done", { type: "goal.close" }, (s) => isUnfinished(s.status)),
  "/goal clear": command("/goal clear", { type: "goal.clear" }, (s) => s.status.goal !== null, { stops: true }),
  "/goal edit": {
    asks: true,
    when: (scene) => isUnfinished(scene.status) && scene.status.goal.objective === OBJECTIVE,
    predict(model) {
      const checks = model.world.goal.context.checks.filter(({ source }) => source !== "model");
      model.send({
        type: "goal.edit",
        terms: { objective: `${OBJECTIVE} today`, documents: [], file: null, checks, checksAreTheAsk: checks.length > 0 },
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
      const { id, checks } = model.world.goal.context;
      model.sure &&= checks.length > 0;
      model.send(examination(model, { type: "goal.checked", id })("passed"));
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
};
