import { type AssistantMessage, contentText } from "@earendil-works/pi-ai";
import { REPORT_TOOL } from "../../machines/decision.ts";
import type { App } from "../api.ts";
import { outcomeOf } from "./outcome.ts";
import { spent } from "./usage.ts";

export interface RunListener {
  /** Marks the next user message with this text as ours, so that it is not taken for steering. */
  expectOwn(text: string): void;
  /** True while the charts handle `agent_settled`. */
  isSettling(): boolean;
  /** Says what an abort that has just ended a run was for. Does nothing at any other time. */
  explainAbort(how: "aborted" | "compacting"): void;
}

/** Turns Pi's runs and messages into events. */
export function listenToRuns({ pi, workflows, settings }: App): RunListener {
  let last: AssistantMessage | undefined;
  let own: string | undefined;
  let settling = false;
  let unexplained: ReturnType<typeof workflows.scope> | undefined;

  function explainAbort(how: "aborted" | "compacting"): void {
    const scope = unexplained;
    unexplained = undefined;
    scope?.send({ type: "run.settled", outcome: { how } });
  }

  pi.on("before_agent_start", () => {
    explainAbort("aborted");
    last = undefined;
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
      last = message;
      workflows.send(spent(message.usage, message.stopReason !== "error" && message.stopReason !== "aborted"));
    } else if (message.role === "toolResult" && message.usage) workflows.send(spent(message.usage));
  });

  pi.on("agent_settled", ({ aborted }, ctx) => {
    own = undefined;
    if (!aborted || workflows.world().run.matches("stopping")) {
      settling = true;
      workflows.send({ type: "run.settled", outcome: outcomeOf(last, ctx, settings.current.goal.retryDelaysSeconds) });
      settling = false;
      return;
    }
    // Esc, /compact and a session's end all look like this. The last two show themselves before the next tick.
    unexplained = workflows.scope();
    setImmediate(() => explainAbort("aborted"));
  });

  return {
    explainAbort,
    isSettling: () => settling,
    expectOwn(text) {
      own = text;
    },
  };
}
