import { chartNames, charts } from "../../machines/world.ts";
import { listTransitions, nodesOf, stateId } from "../../scripts/verify/transitions.ts";
import { UNPRODUCIBLE } from "./unproducible.ts";

const loops = Object.values(charts)
  .flatMap(nodesOf)
  .filter(({ tags }) => tags.includes("loop"));

/** Where a transition stands within its workflow's loop, and all that it does there. Undefined outside a loop. */
function definitionOf({ id, source, event }) {
  const loop = loops.find((node) => `${source}.`.startsWith(`${stateId(node)}.`));
  if (!loop) return undefined;
  const { config } = nodesOf(loop.machine).find((node) => stateId(node) === source);
  const definition = event === "always" ? config.always : config.on[event];
  return JSON.stringify([id.slice(stateId(loop).length), definition]);
}

/**
 * Goals and bursts are built from one loop, and neither can reach all of it: a burst has no budget but its nudges, for
 * one. So a transition that is defined alike, in the same state of both loops, is covered once either has taken it.
 */
export function coverageOf(taken) {
  const all = listTransitions();
  const takenInALoop = new Set(all.flatMap((each) => (taken.has(each.id) && definitionOf(each)) || []));
  const untaken = all.filter(({ id }) => !taken.has(id));
  const shared = untaken.filter((each) => takenInALoop.has(definitionOf(each)));
  const missed = untaken.filter((each) => !shared.includes(each)).map(({ id }) => id);

  const share = (some) => `${some.filter(({ id }) => taken.has(id)).length}/${some.length}`;
  const byChart = chartNames.map((name) => `${name} ${share(all.filter(({ id }) => id.startsWith(name)))}`);
  return {
    missed,
    percent: Math.floor(100 * (1 - missed.filter((id) => !UNPRODUCIBLE[id]).length / all.length)),
    lines: [
      `On the real Pi: ${share(all)} (${byChart.join(", ")})`,
      `In the shared loop, and taken on the real Pi by the other workflow only: ${shared.length}`,
      ...shared.map(({ id }) => `  ${id}`),
      ...Object.entries(UNPRODUCIBLE).map(([id, { reason }]) => `At the runner: ${id}. ${reason}`),
    ],
  };
}
