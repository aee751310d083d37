import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { moves } from "./moves/index.ts";
import { isUnfinished, isWaiting } from "./scene.ts";
import { linesOf, until } from "./stage.ts";

const NOTHING = { goal: null, plan: "off", semantic: "off", queue: 0 };
const ID = /\[Side answer [^\]]+\]/g;

/** Runs share their beginnings, and a beginning needs to be cut only once. */
const tried = new Set();
export const cutCount = () => tried.size;

/** An entry without its ids, times and texts. */
function shapeOf(line) {
  const { type, customType, message, data } = JSON.parse(line);
  const states = Object.entries(data?.set ?? {}).map(([path, value]) => (path.endsWith(".state") ? value : path));
  return [
    type,
    customType,
    message?.role,
    message?.stopReason,
    data?.event,
    states.filter((path) => !/\.(ms|since)$/.test(path)),
  ].join();
}

/** Whatever held both before and after the move that was cut must hold after the crash. */
function expectNothingLost(status, before, after) {
  for (const mode of ["plan", "semantic"]) {
    if ((before[mode] === "off") === (after[mode] === "off"))
      expect(status[mode] === "off", `${mode} mode`).toBe(before[mode] === "off");
  }
  expect(status.queue, "waiting side answers").toBeGreaterThanOrEqual(Math.min(before.queue, after.queue));
  if (!before.goal && !after.goal) expect(status.goal).toBeNull();
  if (!before.goal || !after.goal) return;
  const goals = [before.goal, after.goal];
  for (const key of ["objective", "limit", "verified"])
    expect(
      goals.map((goal) => goal[key]),
      key,
    ).toContain(status.goal?.[key]);
  const turns = goals.map(({ turn }) => turn);
  expect(status.goal.turn).toBeGreaterThanOrEqual(Math.min(...turns));
  expect(status.goal.turn).toBeLessThanOrEqual(Math.max(...turns));
  if (isUnfinished(before) === isUnfinished(after))
    expect(isUnfinished(status), "unfinished").toBe(isUnfinished(before));
}

/** The user takes the work up again. What the file shows as paid for must not be paid for twice. */
async function expectNoRepeat(stage, lines, scene) {
  const changes = lines
    .map((line) => JSON.parse(line))
    .map(({ type, data }) => (type === "message" ? type : data?.event));
  const drafted = changes.lastIndexOf("handoff.drafted") > changes.lastIndexOf("message");
  if (drafted && scene.status.goal?.state !== "handed-off") {
    const old = stage.file;
    await stage.pi.type("/handoff");
    await until(() => stage.file !== old || stage.holding("handoff").length > 0);
    await stage.scene(({ talked }) => talked);
    expect(stage.look().drafts, "a saved summary is used").toBe(scene.drafts);
  } else if (scene.status.queue > 0) {
    stage.ready.main = { text: "Noted." };
    await moves.prompt.perform(stage);
    await stage.scene(({ idle, saved }) => idle && saved.aside === "empty");
    stage.ready.main = undefined;
    const delivered = linesOf(stage.file)
      .filter((line) => line.includes('"role":"user"'))
      .join()
      .match(ID);
    expect(delivered, "each side answer arrives once").toEqual([...new Set(lines.join().match(ID))]);
  }
}

async function crash(stage, file, lines, torn, before, after) {
  writeFileSync(file, `${lines.join("\n")}\n${torn}`);
  const requests = stage.requests.length;
  await stage.start({ sessionFile: file });
  const scene = await stage.scene(() => true);
  const { status } = scene;
  expect([stage.requests.length - requests, isWaiting(scene)], "nothing runs unasked").toEqual([0, false]);
  expect(
    [status.burst.state, status.goal?.state].filter((state) => ["on", "running", "waiting"].includes(state)),
  ).toEqual([]);
  expect(stage.pi.notices.filter(({ level }) => level === "error")).toEqual([]);
  expectNothingLost(status, before, after);
  await expectNoRepeat(stage, lines, scene);
  await stage.kill();
}

/** Cuts each session file of a run after every entry, and inside the last, and opens what is left in a new Pi. */
export async function crashAtEveryStep(stage, acknowledged) {
  for (const file of new Set(acknowledged.map((point) => point.file))) {
    const points = acknowledged.filter((point) => point.file === file && !point.unsaved && point.lines.length > 0);
    const { lines = [] } = points.at(-1) ?? {};
    const shapes = lines.map(shapeOf);
    // Pi writes a session's first lines all at once, with its first message.
    const first = lines.findIndex((line) => /"role":"(user|assistant)"/.test(line)) + 1;
    for (let kept = first; kept > 0 && kept <= lines.length; kept++) {
      const tears = kept === lines.length - 1 ? ["", lines[kept].slice(0, lines[kept].length / 2)] : [""];
      const before = points.findLast((point) => point.lines.length <= kept)?.status ?? NOTHING;
      const after = (points.find((point) => point.lines.length >= kept) ?? points.at(-1)).status;
      for (const torn of tears) {
        const shape = [...shapes.slice(0, kept), torn && shapes[kept]].join("\n");
        if (tried.has(shape)) continue;
        tried.add(shape);
        await crash(stage, file, lines.slice(0, kept), torn, before, after).catch((error) => {
          error.message = `Cut after line ${kept} (${shapes[kept - 1]})${torn && ", inside the next"}: ${error.message}`;
          throw error;
        });
      }
    }
  }
}
