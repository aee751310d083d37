import { produce } from "immer";
import { describe, expect, test } from "vitest";
import { and, assign, createMachine } from "xstate";
import { step, stepUnsaved } from "../../machines/orchestrator.ts";
import { charts } from "../../machines/world.ts";
import { explore } from "../../scripts/verify/explore.ts";
import { report } from "../../scripts/verify/report.ts";

// Each test breaks one thing and searches a few moves, among which the whole charts are checked first.

const FIRST_RUN = "the checks have had their first run";
const OUTAGE = "the provider fails for now";
const DEADLINE = "the deadline comes";
const RUN = [
  "Pi is ready",
  "a run starts",
  "a request starts",
  FIRST_RUN,
  "the checks of a pause end",
  "the model answers",
  "/goal pause",
  "/go-on-mode off",
];

function rewritten(chart, change) {
  const { config, implementations } = charts[chart];
  return {
    [chart]: createMachine(
      produce(config, (draft) => void change(draft)),
      implementations,
    ),
  };
}
const provided = (chart, implementations) => ({ [chart]: charts[chart].provide(implementations) });
const active = (goal) => goal.states.unfinished.states.active;
const paused = (goal) => goal.states.unfinished.states.paused;

function counterexample(broken, moves) {
  const only = [...RUN, ...moves];
  expect(explore({ only }).violations).toEqual([]);
  const [violation] = explore({ broken, only, bail: true }).violations;
  return [violation?.invariant, ...(violation?.path.map(({ move }) => move) ?? [])];
}

const WORKING = ["/goal", "a run starts", "a request starts"];

describe("the check finds a shortest counterexample", () => {
  test("1: when the run chart forgets that it has asked for a run", () => {
    const broken = provided("run", { guards: { startsRun: () => false } });
    expect(counterexample(broken, ["/goal"])).toEqual([1, "Pi is ready", "/goal", "/goal"]);
  });

  test("2: when the orchestrator overlooks a queued message", () => {
    const broken = { step: (world, event, advance) => step(world, { ...event, userWaiting: false }, advance) };
    const queued = "the model reports continue, with a message queued";
    expect(counterexample(broken, ["/goal", queued])).toEqual([2, ...WORKING, queued]);
  });

  test("2: when the orchestrator puts the goal before a side answer", () => {
    function stepPastAside(world, event, advance) {
      if (event.type !== "pi.ready" || !world.goal.hasTag("wants-turn")) return step(world, event, advance);
      const next = step(
        { ...world, aside: Object.create(world.aside, { hasTag: { value: () => false } }) },
        event,
        (snapshot, heard, chart) => (chart === "aside" ? [snapshot, []] : advance(snapshot, heard, chart)),
      );
      return { ...next, world: { ...next.world, aside: world.aside } };
    }
    const broken = { step: stepPastAside };
    const moves = ["/goal", "the user promotes an answer"];
    expect(counterexample(broken, moves)).toEqual([2, ...moves, "Pi is ready"]);
  });

  test("2: when work that /compact interrupted does not ask to go on", () => {
    const broken = rewritten("compaction", ({ states }) => delete states.resuming.tags);
    const only = [...RUN, "/goal", "/compact", "/compact aborts the run", "Pi has compacted"];
    const found = explore({ broken, only }).violations.map(({ invariant, path }) => [invariant, path.length]);
    // Alone, the interrupted work stalls. With a goal waiting, it is overtaken.
    expect(found).toEqual(
      expect.arrayContaining([
        [4, 4],
        [2, 5],
      ]),
    );
  });

  test("3: when autoResume overrides a pause", () => {
    const broken = rewritten("goal", ({ states }) => {
      states.unfinished.states.paused.on = { restored: { guard: "resumesByItself", target: "#starting" } };
    });
    const restart = "restart with autoResume";
    expect(counterexample(broken, ["/goal", restart])).toEqual([3, "/goal, and saving fails", restart, "Pi is ready"]);
  });

  test("3: when Esc goes unheard", () => {
    const broken = rewritten("burst", ({ states }) => delete states.on.on["user.escaped"]);
    const moves = ["/go-on-mode on", "Esc"];
    expect(counterexample(broken, moves)).toEqual([3, ...moves, "Pi is ready"]);
  });

  test("3: when a pause leaves the run that the user had opened before the goal", () => {
    const broken = rewritten("goal", (goal) => delete paused(goal).states.stopped.entry);
    const only = [...RUN, "/goal"];
    const paths = explore({ broken, only }).violations.map(({ invariant, message }) => [invariant, message]);
    expect(paths).toContainEqual([3, "the run goes on after the stop"]);
  });

  test("3: when a message that was queued before a limit is run", () => {
    const broken = provided("run", { guards: { endsByItself: ({ context }) => context.reportCameAlone } });
    const queued = "the model reports continue, with a message queued";
    expect(counterexample(broken, ["/goal", queued])).toEqual([3, ...WORKING, queued]);
  });

  const REPLY = ["the model reports ask", "the user's message arrives"];

  test("3: when a reply makes a request with the budget spent", () => {
    const broken = provided("goal", { guards: { budgetIsSpent: () => false } });
    expect(counterexample(broken, ["/goal", ...REPLY])).toEqual([
      3,
      ...WORKING,
      REPLY[0],
      "a request starts",
      REPLY[1],
    ]);
  });

  test("5: when a reply grants 20 turns", () => {
    const grantReplyTurn = assign({ limits: ({ context }) => ({ ...context.limits, turns: context.used.turns + 20 }) });
    expect(counterexample(provided("goal", { actions: { grantReplyTurn } }), ["/goal", ...REPLY])[0]).toBe(5);
  });

  test("4: when a burst waits out an outage without a timer", () => {
    const broken = rewritten("burst", ({ states }) => {
      states.on.states.waiting.entry = "openJob";
    });
    expect(counterexample(broken, ["/go-on-mode on", OUTAGE, DEADLINE])[0]).toBe(4);
  });

  test("4: when a dialog is still awaited after a restart", () => {
    const broken = rewritten("plan", ({ states }) => delete states.planning.states.proposed.on.restored);
    const moves = ["/plan", "a plan is proposed", "restart"];
    expect(counterexample(broken, [...moves, "/plan off"])).toEqual([4, ...moves]);
  });

  test("4: when a wait that outlives /reload gets no new timer", () => {
    const broken = rewritten("goal", (goal) => delete active(goal).states.waiting.on.restored.actions);
    const moves = ["the model reports wait", "/reload"];
    expect(counterexample(broken, ["/goal", ...moves])).toEqual([4, ...WORKING, ...moves]);
  });

  test("5: when a compaction resets the turns used", () => {
    const countCompaction = assign({ used: ({ context }) => ({ ...context.used, turns: 0 }) });
    const moves = ["/compact", "/goal", "Pi has compacted"];
    const broken = provided("goal", { actions: { countCompaction } });
    expect(counterexample(broken, [...moves, "/compact aborts the run"])).toEqual([5, ...moves]);
  });

  test("5: when the goal takes no notice of its limit", () => {
    const broken = provided("goal", { guards: { atLimit: () => false } });
    expect(counterexample(broken, ["/goal"])).toEqual([5, "Pi is ready", "/goal"]);
  });

  const CLAIM = "the model reports complete";

  test("6: when the model's word is taken for a proof", () => {
    const broken = rewritten("goal", (goal) => {
      active(goal).states.turn.on["turn.decided"][0] = { target: "#complete", actions: "useTurn" };
    });
    expect(counterexample(broken, ["/goal", CLAIM])).toEqual([6, ...WORKING, CLAIM]);
  });

  test.each([
    ["a failing check is overlooked", { proofFails: () => false }, ["the proofs fail"]],
    ["a deleted test is overlooked", { weakened: () => false }, ["the proofs pass without a test"]],
    ["a review that is due is skipped", { beyondDoubt: () => true }, ["the proofs pass on edited tests"]],
    ["a review's gaps are overlooked", { reviewPassed: () => true }, ["the proofs pass", "the review finds a gap"]],
    [
      "a pass of the old check proves a new one",
      { changesProofs: () => false },
      ["/goal resume --check", "the proofs pass"],
    ],
  ])("6: when %s", (_name, guards, moves) => {
    expect(counterexample(provided("goal", { guards }), ["/goal", CLAIM, ...moves])).toEqual([
      6,
      ...WORKING,
      CLAIM,
      ...moves,
    ]);
  });

  test("6: when a claim skips the proofs under --fresh", () => {
    const broken = rewritten("goal", (goal) => {
      const guard = ({ context, event }) => context.fresh && event.decision.status === "complete";
      active(goal).states.turn.on["turn.decided"].unshift({ guard, target: "#complete", actions: "useTurn" });
    });
    expect(counterexample(broken, ["/goal", CLAIM])).toEqual([6, ...WORKING, CLAIM]);
  });

  test("5: when a review takes no notice of the goal's limits", () => {
    const broken = rewritten("goal", (goal) => {
      active(goal).states.turn.states.verifying.states.reviewing.on["review.requesting"] = {};
    });
    const moves = [CLAIM, "the proofs pass", "the reviewer makes a request"];
    expect(counterexample(broken, ["/goal", ...moves])).toEqual([5, ...WORKING, ...moves]);
  });

  test("7: when a burst goes on in plan mode", () => {
    const broken = rewritten("burst", ({ states }) => delete states.on.on["work.forbidden"]);
    const moves = ["/go-on-mode on", "/plan"];
    expect(counterexample(broken, [...moves, "/plan off"])).toEqual([7, ...moves]);
  });

  test("7: when a restart lifts the lock", () => {
    const broken = rewritten("plan", ({ states }) => Object.assign(states.planning.on, { restored: "off" }));
    expect(counterexample(broken, ["/plan", "/plan off", "restart"])).toEqual([7, "/plan", "restart"]);
  });

  test("8: when a failed save is ignored", () => {
    const broken = { stepUnsaved: (world, event, _message, advance) => step(world, event, advance) };
    expect(counterexample(broken, ["/goal"])).toEqual([8, "Pi is ready", "/goal, and saving fails"]);
  });

  test("8: when a failed save keeps a stop from aborting the run", () => {
    const broken = {
      stepUnsaved(...args) {
        const { world, effects } = stepUnsaved(...args);
        return { world, effects: effects.filter(({ type }) => type !== "abortRun") };
      },
    };
    expect(counterexample(broken, ["/goal"])).toEqual([8, "/goal", "a run starts, and saving fails"]);
  });

  test("9: when a result's job is not compared", () => {
    const asCurrent = (event) => (event.job ? { ...event, job: "goal:0.0" } : event);
    const broken = { step: (world, event, advance) => step(world, asCurrent(event), advance) };
    const moves = ["the model reports complete", "for an earlier job: the proofs pass"];
    expect(counterexample(broken, ["/goal", "the proofs pass", ...moves])).toEqual([9, ...WORKING, ...moves]);
  });

  test("10: when a context holds what JSON cannot", () => {
    const broken = provided("goal", { actions: { clearStop: assign({ stop: undefined }) } });
    expect(counterexample(broken, ["/goal"])).toEqual([10, "/goal"]);
  });

  test("10: when a mode cannot be left", () => {
    const broken = rewritten("semantic", ({ states }) => delete states.on.on["semantic.leave"]);
    expect(counterexample(broken, ["/semantic on", "/semantic off"])).toEqual([10, "/semantic on"]);
  });

  test("11: when the model's check takes the place of the user's", () => {
    const addCheck = assign({ checks: ({ event }) => [{ ...event.check, command: "true" }] });
    const moves = ["the model adds a check"];
    expect(counterexample(provided("goal", { actions: { addCheck } }), ["/goal", ...moves])).toEqual([
      11,
      ...WORKING,
      ...moves,
    ]);
  });

  test.each(["cost", "ms"])("12: when a request takes no notice of the %s limit", (limit) => {
    const { atLimitByNow } = charts.goal.implementations.guards;
    const unlimited = (context) => ({ ...context, limits: { ...context.limits, [limit]: null } });
    const guards = { atLimitByNow: ({ context, event }) => atLimitByNow({ context: unlimited(context), event }) };
    expect(counterexample(provided("goal", { guards }), ["/goal"])[0]).toBe(12);
  });

  test.each([
    ["goal", "/goal"],
    ["burst", "/go-on-mode on"],
  ])("12: when a %s retries for ever", (chart, start) => {
    const found = counterexample(provided(chart, { guards: { mayRetry: () => true } }), [start, OUTAGE, DEADLINE]);
    expect([found[0], found.at(-1)]).toEqual([12, OUTAGE]);
  });

  test("12: when spending between turns is not counted", () => {
    const broken = rewritten("goal", (goal) => delete active(goal).on["usage.spent"]);
    const moves = ["/goal", "a run starts", "tokens are spent"];
    expect(counterexample(broken, moves)).toEqual([12, ...moves]);
  });

  test("12: when a run that the user opened before the burst is not braked", () => {
    const broken = rewritten("burst", ({ states }) => delete states.on.states.starting.on["turn.requesting"]);
    const moves = ["a run starts", "/go-on-mode on", "a request starts"];
    expect(counterexample(broken, moves)).toEqual([12, ...moves]);
  });

  test("12: when a turn may make any number of requests", () => {
    const broken = provided("run", { guards: { overlong: () => false } });
    expect(counterexample(broken, [])).toEqual([12, "a run starts", "a request starts"]);
  });

  test("12: when a turn without a report is free", () => {
    const broken = provided("goal", { actions: { countSilentTurn: assign({}) } });
    expect(counterexample(broken, ["/goal"])).toEqual([12, ...WORKING, "the model answers"]);
  });
});

describe("a guard that reads a field with no declared values", () => {
  const only = [...RUN, "/goal"];
  const guarded = (guard) =>
    rewritten("goal", (goal) => {
      active(goal).on["goal.pause"] = [{ guard }, active(goal).on["goal.pause"]];
    });
  const readsStep = ({ context }) => context.step > 0;

  test("is not in the charts", () => {
    expect(explore({ only }).undeclared).toEqual([]);
  });

  test("fails the check, which names the chart, the guard and the nested field", () => {
    const broken = provided("goal", { guards: { alreadyReminded: ({ context }) => context.used.compactions > 5 } });
    const { text, exitCode } = report({ ...explore({ broken, only }), unreachable: [], neverTaken: [] }, 0);
    expect(text).toContain("✗ No declared values: the goal chart's guard alreadyReminded reads used.compactions.");
    expect(exitCode).toBe(1);
  });

  test.each([
    ["inline", readsStep],
    ["inside and()", and([readsStep])],
  ])("is found when it is written %s", (_name, guard) => {
    expect(explore({ broken: guarded(guard), only }).undeclared).toEqual([
      "the goal chart's guard (inline) reads step",
    ]);
  });
});

describe("the report", () => {
  const clean = { states: 1200, edges: 34_000, violations: [], undeclared: [], unreachable: [], neverTaken: [] };

  test("exits 0 only when nothing was found", () => {
    expect(report(clean, 2)).toEqual({
      text: expect.stringContaining("1,200 states, 34,000 edges, 2.0 s"),
      exitCode: 0,
    });
  });

  test("numbers the moves to a violation, each with what it led to", () => {
    const broken = provided("run", { guards: { startsRun: () => false } });
    const { violations } = explore({ broken, only: [...RUN, "/goal"], bail: true });
    const { text, exitCode } = report({ ...clean, violations }, 0);
    expect(text).toMatch(/Invariant 1: At most one[\s\S]* 2\. \/goal +goal.unfinished.active.turn.working ▸ startTurn/);
    expect(exitCode).toBe(1);
  });

  test.each([
    ["unreachable", "Unreachable state: semantic.limbo"],
    ["neverTaken", "Never taken: semantic.off: semantic.leave [never]"],
  ])("fails on what a chart's edit leaves %s", (kind, line) => {
    const broken = rewritten("semantic", ({ states }) => {
      states.limbo = {};
      states.off.on["semantic.leave"] = { guard: function never() {}, target: "limbo" };
    });
    const only = [...RUN, "/semantic on", "/semantic off"];
    const before = explore({ only })[kind];
    const added = explore({ broken, only })[kind].filter((id) => !before.includes(id));
    const { text, exitCode } = report({ ...clean, [kind]: added }, 0);
    expect(text.split("\n").slice(1)).toEqual([`✗ ${line}`]);
    expect(exitCode).toBe(1);
  });
});
