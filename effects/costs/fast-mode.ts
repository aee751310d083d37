import type { Api, AssistantMessage, Model } from "@earendil-works/pi-ai";
import { calculateCost } from "@earendil-works/pi-ai";
import { isObject } from "../../persistence/files.ts";
import type { App, FastMode } from "../api.ts";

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

/** Asks for the priority tier while the mode is on, and corrects the price of what was sent that way. */
export function fastModeEffects(app: App): { services: FastMode } {
  let sentFast: Model<Api> | undefined;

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

  return {
    services: {
      isOn: () => shared[FAST] === true,
      toggle() {
        shared[FAST] = !shared[FAST];
      },
      priceFactor: (model) => (hasPriorityTier(model) ? priceFactor(model) : null),
    },
  };
}
