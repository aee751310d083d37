import { readFileSync } from "node:fs";
import type { ElkEdgeSection, ElkPoint } from "elkjs";
import { type Arrow, type Box, LABEL, type Layout, NAME } from "./layout.ts";

const STYLE = readFileSync(new URL("chart.css", import.meta.url), "utf8").replace(/\s+/g, " ");
const CORNER = 8;

const round = (value: number): number => Math.round(value * 10) / 10;
const point = ({ x, y }: ElkPoint): string => `${round(x)} ${round(y)}`;
const escaped = (text: string): string => text.replace(/[&<>"\n]/g, (char) => `&#${char.charCodeAt(0)};`);

function tag(name: string, attributes: Record<string, string | number>, ...content: string[]): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? round(value) : escaped(value)}"`,
  );
  return `<${name}${pairs.join("")}${content.length > 0 ? `>${content.join("")}</${name}>` : "/>"}`;
}

const title = (hint: string): string => (hint ? tag("title", {}, escaped(hint)) : "");

const within = (box: Box): Box[] => [box, ...box.children.flatMap(within)];

function drawBox({ id, kind, name, hint, initial, children, x = 0, y = 0, width = 0, height = 0 }: Box): string {
  const isGroup = children.length > 0;
  return tag(
    "g",
    { class: `${kind} ${isGroup ? "group" : "leaf"}`, "data-state": id },
    title(hint),
    tag("rect", { x, y, width, height, rx: isGroup ? 14 : 10 }),
    isGroup ? "" : tag("text", { x: x + width / 2, y: y + height / 2 + 6 }, escaped(name)),
    initial ? tag("circle", { class: "start", cx: x, cy: y + NAME.band / 2 + 3, r: 5 }) : "",
  );
}

/** Drawn last, over any arrow that crosses it. */
function drawGroupName({ id, name, x = 0, y = 0 }: Box): string {
  return tag("text", { class: "name", "data-state": id, x: x + 14, y: y + NAME.band - 7 }, escaped(name));
}

/** The point `distance` along the way, but no more than half of it. */
function towards(from: ElkPoint, to: ElkPoint, distance: number): ElkPoint {
  const share = Math.min(0.5, distance / Math.hypot(to.x - from.x, to.y - from.y));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function reversed({ startPoint, bendPoints = [], endPoint, id }: ElkEdgeSection): ElkEdgeSection {
  return { id, startPoint: endPoint, bendPoints: bendPoints.toReversed(), endPoint: startPoint };
}

function drawArrow({ sources, targets, sections = [], labels = [], hint, backwards }: Arrow): string {
  const [from = "", to = ""] = backwards ? [...targets, ...sources] : [...sources, ...targets];
  const lines = (backwards ? sections.map(reversed) : sections).map(({ startPoint, bendPoints = [], endPoint }) => {
    const bends = bendPoints.map((bend, index) => {
      const [before, after] = [bendPoints[index - 1] ?? startPoint, bendPoints[index + 1] ?? endPoint];
      return `L${point(towards(bend, before, CORNER))}Q${point(bend)} ${point(towards(bend, after, CORNER))}`;
    });
    const last = bendPoints.at(-1) ?? startPoint;
    const angle = Math.round((Math.atan2(endPoint.y - last.y, endPoint.x - last.x) * 180) / Math.PI);
    return (
      tag("path", { class: "line", d: `M${point(startPoint)}${bends.join("")}L${point(endPoint)}` }) +
      tag("path", { class: "head", d: "M0 0l-8-4v8z", transform: `translate(${point(endPoint)}) rotate(${angle})` })
    );
  });
  const texts = labels.flatMap(({ text = "", x = 0, y = 0, width = 0, height = 0 }) => [
    tag("rect", { x, y, width, height, rx: 5 }),
    ...text
      .split("\n")
      .map((line, row) => tag("text", { x: x + width / 2, y: y + (row + 1) * LABEL.height - 3 }, escaped(line))),
  ]);
  return tag("g", { class: "arrow", "data-from": from, "data-to": to }, title(hint), ...lines, ...texts);
}

/** A picture that stands by itself, in light and dark. The inspector lights its states by `data-state`. */
export function drawChart({ id, width = 0, height = 0, children, edges }: Layout): string {
  const boxes = children.flatMap(within);
  const parts = [
    tag("style", {}, STYLE),
    tag("rect", { class: "paper", width, height, rx: 14 }),
    ...boxes.map(drawBox),
    ...edges.map(drawArrow),
    ...boxes.filter((box) => box.children.length > 0).map(drawGroupName),
  ];
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    class: "chart",
    viewBox: `0 0 ${point({ x: width, y: height })}`,
    width,
    height,
    role: "img",
    "aria-label": `The ${id} chart`,
  };
  return `${tag("svg", root, `\n${parts.join("\n")}\n`)}\n`;
}
