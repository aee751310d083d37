import { existsSync } from "node:fs";
import { contentText } from "@earendil-works/pi-ai";
import { waitingIn } from "../../machines/aside/workflow.ts";
import { newestFirst } from "../../persistence/restore.ts";
import type { App, Handlers, Scope } from "../api.ts";

/** Looks for the id rather than the whole text, which the user or another extension may have edited on the way. */
function findDelivered({ ctx, world, send, signal }: Scope): void {
  const waiting = new Set(waitingIn(world().aside).map(({ id }) => id));
  if (signal.aborted || waiting.size === 0) return;
  for (const entry of newestFirst(ctx.sessionManager)) {
    if (entry.type !== "message" || entry.message.role !== "user") continue;
    const text = contentText(entry.message.content);
    for (const id of waiting) if (text.includes(id) && waiting.delete(id)) send({ type: "aside.delivered", id });
    if (waiting.size === 0) return;
  }
}

/** Tells the queue what has really reached the branch. */
export function watchDelivery({ pi, workflows }: App): Handlers<"findDelivered" | "findSession"> {
  // An `input` hook may rewrite even the id. Then the answer is known by being the run's only input.
  let inputs: (string | undefined)[] = [];
  let arrived: string | undefined;
  pi.on("input", ({ source }) => {
    const { aside } = workflows.world();
    const ours = source === "extension" && aside.matches({ queued: "delivering" });
    inputs.push(ours ? waitingIn(aside)[0]?.id : undefined);
  });

  function look(scope: Scope): void {
    if (arrived) scope.send({ type: "aside.delivered", id: arrived });
    arrived = undefined;
    findDelivered(scope);
  }

  pi.on("message_end", ({ message }) => {
    if (message.role !== "user" || !workflows.world().aside.matches("queued")) return;
    if (inputs.length === 1) [arrived] = inputs;
    // Pi writes a message only after its handlers have returned.
    setImmediate(look, workflows.scope());
  });
  pi.on("agent_end", () => {
    inputs = [];
    // A run that fails at once can end before that tick.
    look(workflows.scope());
  });

  return {
    findDelivered: (_params, scope) => findDelivered(scope),
    findSession({ path }, { send }) {
      if (path && !existsSync(path)) send({ type: "aside.stranded" });
    },
  };
}
