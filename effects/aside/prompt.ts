import type { Api, AssistantMessage, Context, Message, Model } from "@earendil-works/pi-ai";
import { buildSessionProjection } from "@earendil-works/pi-coding-agent";
import { clip } from "../../machines/rules/format.ts";
import { statusOf } from "../../machines/status.ts";
import type { Exchange } from "../../persistence/chats.ts";
import { modelText } from "../../persistence/resources.ts";
import type { Scope } from "../api.ts";
import { hooksOf } from "../pi/hooks.ts";

// What the model is shown for a side question.

const HISTORY_CHARACTERS = 24_000;
/** The whole objective is in the transcript already, where it is cached. */
const OBJECTIVE_CHARACTERS = 1000;

/** The newest whole exchanges that fit, and at least one. */
function recent(exchanges: Exchange[]): Exchange[] {
  let size = 0;
  const overflow = exchanges.findLastIndex(({ question, answer }) => {
    size += question.length + answer.length;
    return size > HISTORY_CHARACTERS;
  });
  return exchanges.slice(Math.min(overflow + 1, exchanges.length - 1));
}

function fromUser(text: string): Message {
  // In blocks, as Pi's own prompts are, which is all that some hooks look at.
  return { role: "user", content: [{ type: "text", text }], timestamp: Date.now() };
}

function fromModel(text: string, { api, provider, id }: Model<Api>): AssistantMessage {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...none, totalTokens: 0, cost: { ...none, total: 0 } };
  const content = [{ type: "text" as const, text }];
  return { role: "assistant", content, api, provider, model: id, usage, stopReason: "stop", timestamp: Date.now() };
}

export function sidePrompt(exchanges: Exchange[], question: string, model: Model<Api>): Context {
  const history = recent(exchanges).flatMap((each) => [fromUser(each.question), fromModel(each.answer, model)]);
  return { systemPrompt: modelText("aside#system"), messages: [...history, fromUser(question)] };
}

function stateOf({ ctx, world }: Scope): string {
  const { goal, ...others } = statusOf(world());
  const { last, verdict } = world().goal.context;
  return JSON.stringify({
    main: ctx.isIdle() ? "idle" : "working",
    goal: goal && {
      ...goal,
      files: goal.files?.length,
      answer: undefined,
      objective: clip(goal.objective, OBJECTIVE_CHARACTERS),
      lastReport: last,
      lastCheck: verdict?.summary,
    },
    ...others,
  });
}

/**
 * The main request as it would be sent now, tools included, so that the provider has it cached. All the rest is one
 * message, since Anthropic looks only 20 blocks back for a cached prefix.
 */
export async function btwPrompt(
  exchanges: Exchange[],
  question: string,
  scope: Scope,
  signal: AbortSignal,
): Promise<Context> {
  const main = buildSessionProjection(scope.ctx.sessionManager.getBranch()).messages;
  const history = recent(exchanges).map((each) =>
    modelText("aside#exchange", { user: each.question, you: each.answer }),
  );
  const earlier = history.length > 0 ? modelText("aside#earlier", { exchanges: history.join("\n\n") }) : "";
  const asked = fromUser(modelText("aside#btw", { state: stateOf(scope), earlier, question }));
  return {
    systemPrompt: main.some(({ role }) => role === "system") ? undefined : modelText("aside#system"),
    messages: await hooksOf(scope.ctx).asMain([...main, asked], signal),
  };
}
