import Elk, { type ElkExtendedEdge, type ElkNode } from "elkjs";
import type { AnyStateMachine, AnyStateNode } from "xstate";
import { listTransitions, nodesOf, stateId, type Transition } from "../verify/transitions.ts";

// Text is measured by counting characters of a fixed-width font, so every machine draws the same picture.
export const NAME = { width: 10.3, band: 30 };
export const LABEL = { width: 7.9, height: 15 };
const LABEL_LINES = 2;
const SEEDS = 4;

export interface Box extends ElkNode {
  kind: "state" | "any";
  /** Its group starts here. */
  initial?: boolean;
  name: string;
  hint: string;
  children: Box[];
}

/** All the transitions from one state to another. */
export interface Arrow extends ElkExtendedEdge {
  hint: string;
  /** It points at its ELK source. */
  backwards?: boolean;
}

export interface Layout extends Box {
  edges: Arrow[];
}

/** As in `turn.decided [reports ask]`. */
function trigger({ id, source }: Transition): string {
  return id.slice(`${source}: `.length);
}

function labelOf(transitions: Transition[]): string[] {
  const names = new Set(transitions.map((each) => (each.event === "always" ? guardOf(each) : each.event)));
  const lines = [...names].slice(0, LABEL_LINES);
  return names.size > LABEL_LINES ? lines.with(-1, `${lines.at(-1)} +${names.size - LABEL_LINES}`) : lines;
}

function guardOf(transition: Transition): string {
  return trigger(transition).match(/\[.*\]/)?.[0] ?? "[else]";
}

function hintOf(node: AnyStateNode, transitions: Transition[]): string {
  const stays = transitions.filter(({ source, target }) => source === stateId(node) && !target).map(trigger);
  return [
    node.description,
    node.tags.length > 0 && `Tags: ${node.tags.join(", ")}`,
    stays.length > 0 && `Stays on: ${stays.join(", ")}`,
  ]
    .filter(Boolean)
    .join("\n");
}

const SPACING = {
  "elk.spacing.nodeNode": "22",
  "elk.spacing.edgeNode": "14",
  "elk.spacing.edgeEdge": "10",
  "elk.spacing.edgeLabel": "2",
  "elk.spacing.nodeSelfLoop": "14",
  "elk.layered.spacing.nodeNodeBetweenLayers": "10",
  "elk.layered.spacing.edgeNodeBetweenLayers": "12",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "7",
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
};

function leaf(id: string, kind: Box["kind"], name: string, hint: string): Box {
  return { id, kind, name, hint, children: [], width: name.length * NAME.width + 32, height: 36 };
}

function inkOf({ edges }: Layout): number {
  let length = 0;
  for (const { startPoint, bendPoints = [], endPoint } of edges.flatMap(({ sections = [] }) => sections)) {
    let from = startPoint;
    for (const to of [...bendPoints, endPoint]) {
      length += Math.abs(to.x - from.x) + Math.abs(to.y - from.y);
      from = to;
    }
  }
  return length;
}

/** Places a chart's states and arrows. All coordinates count from the picture's corner. */
export async function layOut(chart: AnyStateMachine): Promise<Layout> {
  const transitions = listTransitions([chart]);
  const order = nodesOf(chart).map(stateId);
  const edges: Arrow[] = [];

  function boxOf(node: AnyStateNode): Box {
    const initial = node.parent?.initial.target[0] === node;
    const box = { ...leaf(stateId(node), "state", node.key, hintOf(node, transitions)), initial };
    if (node.type !== "compound") return box;
    const top = node.parent ? NAME.band + 2 : 16;
    return {
      ...box,
      children: Object.values(node.states).map(boxOf),
      layoutOptions: { ...SPACING, "elk.padding": `[top=${top},left=16,bottom=16,right=16]` },
    };
  }

  const root = boxOf(chart.root);
  const any = leaf(`${root.id}:any`, "any", "any state", "These events count wherever the chart is.");
  const moves = transitions.filter(({ target }) => target);
  if (moves.some(({ source }) => source === root.id)) root.children.push(any);

  for (const [id, parallel] of Map.groupBy(moves, ({ source, target }) => `${source}>${target}`)) {
    const [source = "", target = ""] = id.split(">");
    const lines = labelOf(parallel);
    const label = {
      text: lines.join("\n"),
      width: Math.max(...lines.map(({ length }) => length)) * LABEL.width + 8,
      height: lines.length * LABEL.height + 2,
      layoutOptions: { "elk.edgeLabels.inline": "true" },
    };
    const hint = parallel.map(trigger).join("\n");
    // ELK would lead an arrow that goes back right around the outside, so it is given every arrow in the chart's order.
    const backwards = order.indexOf(source) > order.indexOf(target);
    const [first, second] = backwards ? [target, source] : [source === root.id ? any.id : source, target];
    edges.push({ id, sources: [first], targets: [second], labels: [label], hint, backwards });
  }

  const layoutOptions = {
    ...root.layoutOptions,
    "elk.algorithm": "layered",
    "elk.direction": "DOWN",
    "elk.hierarchyHandling": "INCLUDE_CHILDREN",
    "elk.json.shapeCoords": "ROOT",
    "elk.json.edgeCoords": "ROOT",
  };
  // The seed decides much, so this takes the layout with the shortest arrows of several.
  const elk = new (Elk as unknown as typeof Elk.default)();
  const layouts: Layout[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const graph = { ...root, edges, layoutOptions: { ...layoutOptions, "elk.randomSeed": String(seed) } };
    layouts.push((await elk.layout(structuredClone(graph))) as Layout);
  }
  return layouts.reduce((best, layout) => (inkOf(layout) < inkOf(best) ? layout : best));
}
