import { setImmediate } from "node:timers/promises";
import { contentText } from "@earendil-works/pi-ai";
import { REPORT_TOOL } from "../../machines/decision.ts";
import type { App, Scope } from "../api.ts";
import { type Attempt, outcomeOf } from "./outcome.ts";
import type { RunEndListeners } from "./run-end-listeners.ts";
import { spent } from "./usage.ts";

export interface RunListener {
  /** Marks the next user message with this text as ours, so that it is not taken for steering. */
  expectOwn(text: string): void;
  /** True while the charts handle `agent_settled`. */
  isSettling(): boolean;
  /** Says what an abort that has just ended a run was for. Does nothing at any other time. */
  explainAbort(how: "aborted" | "compacting"): void;
}

/** Turns Pi's runs and messages into events. It alone hears `agent_settled`, and tells `listeners` how the run ended. */
export function listenToRuns({ pi, workflows, settings }: App, listeners: RunEndListeners): RunListener {
  let attempt: Attempt = { endedAt: null };
  let own: string | undefined;
  let settling = false;
  /** The scope of an aborted run, until the abort's cause is known. */
  let unexplained: Scope | undefined;

  function explainAbort(how: "aborted" | "compacting"): void {
    const scope = unexplained;
    unexplained = undefined;
    scope?.send({ type: "run.settled", outcome: { how } });
  }

  pi.on("before_agent_start", () => {
    explainAbort("aborted");
    attempt = { endedAt: null };
  });
  pi.on("agent_start", () => workflows.send({ type: "run.started" }));
  pi.on("turn_start", () =>
    workflows.send({ type: "request.starting", canReport: pi.getActiveTools().includes(REPORT_TOOL) }),
  );

  pi.on("message_end", ({ message }) => {
    if (message.role === "user") {
      const text = contentText(message.content);
      const late = workflows.world().run.matches("stopping");
      if (own === undefined || !text.includes(own)) workflows.send({ type: "user.message", text, late });
      else own = undefined;
    } else if (message.role === "assistant") {
      attempt.reply = message;
      workflows.send(spent(message.usage, message.stopReason !== "error" && message.stopReason !== "aborted"));
    } else if (message.role === "toolResult" && message.usage) workflows.send(spent(message.usage));
  });

  pi.on("agent_end", (_event, ctx) => {
    attempt.endedAt = ctx.sessionManager.getLeafId();
  });

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    own = undefined;
    const outcome = outcomeOf(attempt, ctx, settings.current.goal.retryDelaysSeconds);
    const how =
      aborted || outcome.how === "aborted" ? "interrupted" : outcome.how === "failed" ? "failed" : "completed";
    let toldCharts = Promise.resolve();
    try {
      if (aborted && !workflows.world().run.matches("stopping")) {
        // Esc, /compact and a session's end all look like this. The last two show themselves before the next tick.
        unexplained = workflows.scope();
        toldCharts = setImmediate().then(() => explainAbort("aborted"));
      } else {
        settling = true;
        workflows.send({ type: "run.settled", outcome });
      }
    } finally {
      settling = false;
      await listeners.tell({ how, reply: attempt.reply, aborted, toldCharts }, ctx);
    }
  });

  return {
    explainAbort,
    isSettling: () => settling,
    expectOwn(text) {
      own = text;
    },
  };
}
