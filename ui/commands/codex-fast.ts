import type { Api, AssistantMessage, Model } from "@earendil-works/pi-ai";
import { calculateCost } from "@earendil-works/pi-ai";
import type { App } from "../../effects/api.ts";
import { isObject } from "../../persistence/files.ts";

// It costs more, so it is never saved: it lives as long as the process, through reloads and new sessions.
const FAST = Symbol.for("pi-statecraft.codex-fast");
const shared = globalThis as { [FAST]?: boolean };

/** By API and address as well, because an account's alias has a provider id of its own. */
function hasPriorityTier(model: Model<Api> | undefined): model is Model<Api> {
  if (model?.provider === "openai-codex" || model?.api === "openai-codex-responses") return true;
  return model?.api === "openai-responses" && /^https:\/\/api\.openai\.com\/v1\/*$/.test(model.baseUrl);
}

export function isFast(model: Model<Api> | undefined): model is Model<Api> {
  return shared[FAST] === true && hasPriorityTier(model);
}

function priceFactor(model: Model<Api>): number {
  return model.id === "gpt-5.5" ? 2.5 : 2;
}

/** Codex reports the default tier for a priority request, and Pi corrects that only for its own stream option. */
function atPriorityPrice(message: AssistantMessage, model: Model<Api>): AssistantMessage {
  const usage = structuredClone(message.usage);
  const cost = calculateCost(model, usage);
  if (message.usage.cost.total > cost.total * 1.01) return message;
  for (const kind of ["input", "output", "cacheRead", "cacheWrite", "total"] as const) cost[kind] *= priceFactor(model);
  return { ...message, usage: { ...usage, cost } };
}

function describe(model: Model<Api> | undefined): string {
  if (!shared[FAST]) return "Codex fast mode is off.";
  if (!hasPriorityTier(model))
    return "Codex fast mode is on, but applies only to Codex and OpenAI models, not this one.";
  return `Codex fast mode is on until Pi exits: priority requests, at ${priceFactor(model)} times the price.`;
}

export function registerCodexFast(app: App): void {
  let sentFast: Model<Api> | undefined;

  app.command("codex-fast", {
    description: "Toggle the priority service tier on Codex requests",
    words: { status: "Say whether it is on" },
    run(args, ctx) {
      if (!/^(status)?$/i.test(args)) throw new Error("Usage: /codex-fast [status]");
      if (!args) shared[FAST] = !shared[FAST];
      app.notify(ctx, describe(ctx.model));
    },
  });
  app.statusSection({ lines: (ctx) => (shared[FAST] ? [describe(ctx.model)] : []) });

  app.pi.on("before_provider_request", ({ payload }, { model }) => {
    sentFast = undefined;
    if (!isFast(model) || !isObject(payload) || payload.model !== model.id) return undefined;
    sentFast = model;
    return { ...payload, service_tier: "priority" };
  });
  app.pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant" || sentFast?.api !== "openai-codex-responses") return undefined;
    const priced = atPriorityPrice(message, sentFast);
    // A goal's budget has already been charged the standard price.
    const cost = priced.usage.cost.total - message.usage.cost.total;
    if (cost > 0) app.workflows.send({ type: "usage.spent", tokens: 0, cost, answered: false });
    return { message: priced };
  });
}
