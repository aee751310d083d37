import { join } from "node:path";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { NO_GOAL } from "../../machines/goal/context.ts";
import { step } from "../../machines/orchestrator.ts";
import { initialWorld, type Unstamped, type WorldEvent } from "../../machines/world.ts";
import { ENTRY_TYPE, Journal } from "../../persistence/journal.ts";
import type { Sandbox } from "../scripted/sandbox.ts";
import { OBJECTIVE } from "./workloads.ts";

/**
 * A saved session of about `entries` entries, compacted at its end as a long one would be. With `goal`, half of them
 * are the turns of one goal, which is left paused. Returns the arguments that open it.
 */
export function longSession({ cwd, root }: Sandbox, entries: number, goal = false): string[] {
  const session = SessionManager.create(cwd, join(root, "sessions"));
  let world = initialWorld();
  const journal = new Journal(
    session.getSessionId(),
    world,
    false,
    (entry) => void session.appendCustomEntry(ENTRY_TYPE, entry),
  );
  const send = (event: Unstamped): void => {
    if (!goal) return;
    world = step(world, { ...event, at: Date.now() } as WorldEvent).world;
    journal.save(world, event.type);
  };

  send({ type: "pi.ready" });
  send({
    type: "goal.start",
    spec: { ...NO_GOAL, id: "bench", objective: OBJECTIVE, limits: { ...NO_GOAL.limits, turns: entries } },
  });
  send({ type: "run.started" });
  send({ type: "goal.prepared", job: world.goal.context.job ?? "", checks: [], snapshot: null });
  let kept = "";
  for (let turn = 0; turn < entries / (goal ? 4 : 2); turn++) {
    kept = session.appendMessage({ role: "user", content: `Old request ${turn}.`, timestamp: 0 });
    session.appendMessage({
      ...fauxAssistantMessage(`Old answer ${turn}.`),
      provider: "scripted",
      model: "scripted-model",
    });
    send({ type: "request.starting", canReport: true });
    send({ type: "usage.spent", tokens: 100, cost: 0.001, answered: true });
    send({ type: "tool.done", name: "read", fingerprint: "", ran: true, quick: true });
    send({
      type: "report",
      decision: { status: "continue", evidence: `Old ${turn}.`, nextAction: "More." },
      alone: true,
    });
  }
  send({ type: "goal.pause" });
  session.appendCompaction("Earlier work.", kept, 150_000);
  return ["--session", session.getSessionFile() ?? ""];
}
