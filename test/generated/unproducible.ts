import { expect } from "vitest";
import { Runner } from "../../effects/runner.ts";
import { statesOf } from "./scene.ts";
import { recordOf } from "./stage.ts";

/** The transitions that Pi cannot be made to take. Each is sent straight to a runner, and judged by what that saves and does. */
export const UNPRODUCIBLE = {
  "compaction.due: compaction.started": {
    reason: "Pi ends the turn before it compacts, and the turn's end leaves `due`.",
    events: [{ type: "context.measured", filled: 1 }, { type: "compaction.started" }],
    saved: { compaction: "external" },
    effects: ["awaitBoundary"],
  },
  "compaction.interrupting: user.escaped": {
    reason: "Esc cancels the compaction itself, except as a key in the terminal within 100 ms after it has ended.",
    events: [
      { type: "run.started" },
      { type: "compaction.started" },
      { type: "run.settled", outcome: { how: "compacting" } },
      { type: "user.escaped" },
      { type: "compaction.ended", how: "compacted" },
    ],
    saved: { compaction: "spent" },
    effects: [],
  },
};

/** A second runner in the stage's Pi, whose handlers only note that they were called. */
export async function expectAtTheRunner(stage, { events, saved, effects }) {
  const called = [];
  const { sessionManager } = stage.pi.session;
  const runner = new Runner({ appendEntry: (type, data) => sessionManager.appendCustomEntry(type, data) });
  runner.handlers = new Proxy({}, { get: (_, name) => () => called.push(name) });
  runner.open(stage.pi.session.extensionRunner.createContext(), "restart", false);
  for (const event of [{ type: "pi.ready" }, ...events]) runner.send(event);
  expect(statesOf(recordOf(stage.pi.entries().map((entry) => JSON.stringify(entry))))).toMatchObject(saved);
  expect(called).toEqual(effects);
}
