import { setTimeout as sleep } from "node:timers/promises";

// A scripted model: it answers each request with the next step. Tests, the demo and the benchmark share it.

export interface Call {
  name: string;
  args: Record<string, unknown>;
}

export interface Reply {
  /** A list gives one text block each. */
  text?: string | string[];
  calls?: Call[];
  /** Fails the request with this message. Over HTTP, a leading number is the status. */
  error?: string;
  /** Ends as if at the output limit. */
  cutOff?: boolean;
  /** `Infinity` answers only by being aborted. */
  delayMs?: number;
  /** Tokens to report; otherwise a quarter of the bytes. */
  usage?: { input: number; output: number; cacheRead?: number };
}

export interface ModelRequest {
  system: string;
  tools: string[];
  messages: { role: string; text: string }[];
  /** The last message's text. */
  last: string;
  /** Tools, system prompt and messages as sent, in the order that providers cache them. */
  body: string;
  /** Over HTTP only. */
  http?: { headers: Record<string, unknown>; payload: Record<string, unknown> };
}

export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>);

export const say = (text: string | string[]): Reply => ({ text });
export const call = (name: string, args: Call["args"] = {}): Reply => ({ calls: [{ name, args }] });
export const fail = (error: string): Reply => ({ error });
export const together = (...replies: Reply[]): Reply => ({ calls: replies.flatMap((reply) => reply.calls ?? []) });
export const hang: Reply = { text: "Too late.", delayMs: Number.POSITIVE_INFINITY };
export const report = (status: string, evidence = "Saw it work.", more: Call["args"] = {}): Reply =>
  call("goal_update", { status, evidence, ...more });

/** A review's verdict. With no gaps it passes. */
export const verdict = (...gaps: string[]): Reply => call("review_verdict", { met: gaps.length === 0, gaps });
export const isReview = ({ tools }: ModelRequest): boolean => tools.includes("review_verdict");

export class Script {
  /** All but a reviewer's, which are in `reviews`. */
  readonly requests: ModelRequest[] = [];
  readonly reviews: ModelRequest[] = [];
  readonly steps: Step[];
  /** Answers once the steps are used up. */
  otherwise: Step = fail("400 The script has no step left.");
  /** Answers a reviewer's requests. */
  reviewer: Step = verdict();

  constructor(steps: Step[] = []) {
    this.steps = [...steps];
  }

  add(...steps: Step[]): void {
    this.steps.push(...steps);
  }

  /** Rejects when `signal` aborts. */
  async answer(request: ModelRequest, signal?: AbortSignal): Promise<Reply & Required<Pick<Reply, "usage">>> {
    signal?.throwIfAborted();
    (isReview(request) ? this.reviews : this.requests).push(request);
    const step = isReview(request) ? this.reviewer : (this.steps.shift() ?? this.otherwise);
    const reply = typeof step === "function" ? await step(request) : step;
    if (reply.delayMs) await sleep(Math.min(reply.delayMs, 2 ** 31 - 1), undefined, { signal });
    signal?.throwIfAborted();
    const output = Math.ceil(JSON.stringify([reply.text, reply.calls]).length / 4);
    return { usage: { input: Math.ceil(request.body.length / 4), output }, ...reply };
  }
}

export function scriptedModel(contextWindow = 200_000) {
  return {
    id: "scripted-model",
    name: "Scripted model",
    reasoning: true,
    input: ["text", "image"] as ("text" | "image")[],
    cost: { input: 1, output: 1, cacheRead: 0.1, cacheWrite: 0 },
    contextWindow,
    maxTokens: 16_384,
  };
}
