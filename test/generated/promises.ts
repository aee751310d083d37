import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { statusOf } from "../../machines/status.ts";
import { fromRecord } from "../../persistence/record.ts";
import { isUsers } from "./moves/conversation.ts";
import { gist, isUnderWay, isWaiting } from "./scene.ts";
import { linesOf, recordOf } from "./stage.ts";

const WRITERS = ["write", "edit", "bash"];

const bringsQueued = ({ messages }) =>
  messages.slice(messages.findLastIndex(({ role }) => role === "assistant")).some(({ text }) => isUsers(text));

const lastRequestFailed = ({ pi }) =>
  pi.entries().findLast(({ message }) => message?.role === "assistant")?.message.stopReason === "error";

const isLooping = ({ status, saved }) =>
  status.burst.state === "on" || (isUnderWay(status) && saved?.goal.includes("active"));

/** A burst that finishes, asks or gives way is not stopped: a queued message may still be run. */
function wasStopped(was, { goal, burst }) {
  if (was.burst.state === "off") return !goal || ["paused", "blocked"].includes(goal.state);
  return burst.state === "off" && !/reported complete|a question for you|took over/.test(burst.reason);
}

/** What users are promised, whatever the charts say. Returns a function to call after each move. */
export function watchPromises(stage) {
  let halted = true;
  let toolsChanged = false;
  let leftMidRun = false;
  let [diskWasFull, wasUnsaved, pi] = [false, false, stage.pi];
  const usual = [];
  let [seen, scratch] = [0, null];

  return (move, before, after) => {
    const requests = stage.requests.slice(seen).filter(({ kind }) => kind === "main");
    const [was, is] = [before.status, after.status];
    seen = stage.requests.length;

    expect(stage.holding("main").length, "one request at a time").toBeLessThan(2);
    if (halted && !move.asks) expect(requests, "nothing runs unasked").toEqual([]);
    halted = move.asks ? false : halted || (move.stops && after.idle && !isWaiting(after));
    // With no goal or burst on, a failed save ends a summary or dialog in the user's own run, which then goes on.
    const ownRunGoesOn = diskWasFull && !before.idle && !isLooping(before);
    if (move.stops && !ownRunGoesOn) expect(requests, "a stop starts nothing").toEqual([]);
    if (isLooping(before) && wasStopped(was, is) && !move.asks)
      expect(after.asked, "a stop ends the run, whoever opened it").toBe(false);
    if (["running", "waiting"].includes(is.goal?.state) || is.burst.state === "on")
      expect(isWaiting(after), "no silent stall").toBe(true);

    if (is.goal) expect(is.goal.turn, "the turn limit holds").toBeLessThanOrEqual(is.goal.limit);
    // A restart forgets a goal that could not be saved, and shows the one before it.
    const forgot = wasUnsaved && stage.pi !== pi;
    [diskWasFull, wasUnsaved, pi] = [stage.diskFull, stage.unsaved, stage.pi];
    if (was.goal && is.goal && !move.asks && !move.rewinds && !forgot) {
      // A message that was queued earlier may be the reply to a question, and brings its own turn.
      const replied = is.goal.limit === is.goal.turn + 1 && requests.some(bringsQueued);
      if (!replied) expect(is.goal.limit, "only the user grants turns").toBe(was.goal.limit);
      if (is.goal.verified && !was.goal.verified) expect(move.proves, "only a passing check verifies").toBe(true);
      if (is.goal.reviewed && !was.goal.reviewed) expect(move.reviews, "only a reviewer passes a review").toBe(true);
    }
    // A run that was under way before the goal is still about the user's own prompt.
    if (after.saved?.goal.includes("active.turn") && !stage.unsaved && after.asked && requests.length > 0)
      expect(requests.at(-1).body, "the model has the objective").toContain(is.goal.objective);

    const locked = (mode) => was[mode] !== "off" && is[mode] !== "off";
    const written = existsSync(join(stage.sandbox.cwd, "scratch.txt")) ? stage.pi.read("scratch.txt") : null;
    if (locked("plan") || locked("semantic")) {
      expect(
        requests.flatMap(({ tools }) => tools.filter((tool) => WRITERS.includes(tool))),
        "a mode declares no writer",
      ).toEqual([]);
      expect(written, "a mode lets nothing be written").toBe(scratch);
    }
    scratch = written;
    toolsChanged ||= move.changesTools;
    const inMode = [was, is].some(({ plan, semantic }) => plan !== "off" || semantic !== "off");
    if (!toolsChanged && !inMode) {
      usual.push(...requests.map(({ system, tools }) => ({ system, tools })).slice(leftMidRun ? 1 : 0));
      expect(usual.at(-1), "the cached prefix stays as it is").toEqual(usual[0]);
    }
    // Pi follows a failed request with the system prompt that it had, even if the mode has ended since.
    leftMidRun = !after.idle && (inMode || (leftMidRun && (requests.length === 0 || lastRequestFailed(stage))));

    if (after.talked && !stage.unsaved)
      expect(gist(statusOf(fromRecord(recordOf(linesOf(stage.file), stage.leaf)))), "what is shown is saved").toEqual(
        is,
      );
  };
}
