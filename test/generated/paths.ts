import { adjacencyMapToArray, getAdjacencyMap } from "xstate/graph";
import { reachedLimit } from "../../machines/loop/limits.ts";
import { Model } from "./model/index.ts";
import { seesSameFiles } from "./model/proofs.ts";
import { moves } from "./moves/index.ts";
import { SEARCHES } from "./searches.ts";

/** What tells two states of a search apart: all but texts, and counts that no guard in reach reads. */
function keyOf(model) {
  const { goal, burst, handoff, aside } = model.world;
  const { streaks, last, limits, checks, fresh, objective, refusals, toRestore, testsMayChange } = goal.context;
  return JSON.stringify([
    Object.values(model.world).map(({ value }) => value),
    Object.values(model.saved).map(({ value }) => value),
    [streaks, last?.evidence.slice(0, 3), limits, reachedLimit(goal.context), fresh, objective],
    [checks, refusals, toRestore, testsMayChange, seesSameFiles(model), model.testSkippedAt > 0],
    [
      burst.context.nudges,
      burst.context.used.turns,
      burst.context.streaks,
      handoff.context.by,
      handoff.context.draft?.basis === `${model.messages}`,
    ],
    [aside.context.promotions.length, model.world.plan.context.draft !== null],
    [
      model.run,
      model.calls.length,
      model.queued,
      model.steers,
      model.summary,
      model.dialog,
      model.left !== null,
      model.sure,
    ],
    [model.slowStart, model.diskFull, model.canReport, model.messages > 0, Math.min(model.uncompacted, 1)],
  ]);
}

function moveNamed(name) {
  if (!moves[name]) throw new Error(`There is no move named "${name}".`);
  return moves[name];
}

export const modelAfter = (names) => names.map(moveNamed).reduce((model, move) => model.after(move), new Model());

/** The end of every edge of the search, each with a shortest path to it. */
function search({ opening, among, depth }) {
  const events = among.map(moveNamed).map(({ name }) => ({ type: name }));
  const graph = getAdjacencyMap(
    { transition: (model, { type }) => model.after(moves[type]) },
    {
      fromState: modelAfter(opening),
      events(model) {
        const scene = model.scene();
        return events.filter(({ type }) => moves[type].when(scene));
      },
      stopWhen: (model) => !model.sure || model.moves.length >= opening.length + depth,
      serializeState: keyOf,
    },
  );
  return adjacencyMapToArray(graph).flatMap(({ nextState }) => (nextState.sure ? nextState : []));
}

/** A path to every edge of every search, for the long mode. */
export const everyPath = () => SEARCHES.flatMap(search);

/** Few paths that together take every transition that any path takes: greedily, most new ones first. */
export function generatePaths() {
  let candidates = everyPath().map((model) => ({ model, news: [...model.taken] }));
  const paths = [];
  const worth = ({ model, news }) => news.length / (10 + model.moves.length + model.requests);
  while (candidates.length > 0) {
    const { model } = candidates.reduce((best, next) => (worth(next) > worth(best) ? next : best));
    paths.push(model);
    for (const candidate of candidates) candidate.news = candidate.news.filter((id) => !model.taken.has(id));
    candidates = candidates.filter(({ news }) => news.length > 0);
  }
  return paths;
}
