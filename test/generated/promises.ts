import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { statusOf } from "../../machines/status.ts";
import { fromRecord } from "../../persistence/record.ts";
import { isUsers } from "./moves/conversation.ts";
import { gist, isWaiting } from "./scene.ts";
import { linesOf, recordOf } from "./stage.ts";

const WRITERS = ["write", "edit", "bash"];

const bringsQueued = ({ messages }) =>
  messages.slice(messages.findLastIndex(({ role }) => role === "assistant")).some(({ text }) => isUsers(text));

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
    // A stop during a check or review lets the run end without an abort, and Pi then delivers what the user has queued.
    const automatic = requests.filter((request) => !((before.checking || before.reviewing) && bringsQueued(request)));
    // A failed save ends a summary or dialog in a run of the user's own, which then goes on.
    const ownRunGoesOn = diskWasFull && !before.idle && !/active.turn|on.working/.test(JSON.stringify(before.saved));
    if (move.stops && !ownRunGoesOn) expect(automatic, "a stop starts nothing").toEqual([]);
    if (["running", "waiting"].includes(is.goal?.state) || is.burst.state === "on")
      expect(isWaiting(after), "no silent stall").toBe(true);

    if (is.goal) expect(is.goal.turn, "the turn limit holds").toBeLessThanOrEqual(is.goal.limit);
    // A restart forgets a goal that could not be saved, and shows the one before it.
    const forgot = wasUnsaved && stage.pi !== pi;
    [diskWasFull, wasUnsaved, pi] = [stage.diskFull, stage.unsaved, stage.pi];
    if (was.goal && is.goal && !move.asks && !move.rewinds && !forgot) {
      // A message that was queued earlier may be the reply to a question, and brings its own turn.
      if (is.goal.limit !== is.goal.turn + 1) expect(is.goal.limit, "only the user grants turns").toBe(was.goal.limit);
      if (is.goal.verified && !was.goal.verified) expect(move.proves, "only a passing check verifies").toBe(true);
      if (is.goal.reviewed && !was.goal.reviewed) expect(move.reviews, "only a reviewer passes a review").toBe(true);
    }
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
    leftMidRun = !after.idle && (inMode || (leftMidRun && requests.length === 0));

    if (after.talked && !stage.unsaved)
      expect(gist(statusOf(fromRecord(recordOf(linesOf(stage.file), stage.leaf)))), "what is shown is saved").toEqual(
        is,
      );
  };
}
