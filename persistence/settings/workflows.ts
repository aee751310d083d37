import { Type } from "typebox";
import { count, toggle } from "./fields.ts";

const DAY = 86_400;

export const workflowSettings = {
  goal: Type.Object({
    autoResume: toggle("Continue a running goal by itself after a restart or /tree, never in a fork", false),
    checkTimeoutSeconds: Type.Number({
      default: 600,
      exclusiveMinimum: 0,
      maximum: DAY,
      description: "How long a goal's check may run",
    }),
    reviewModel: Type.String({
      default: "",
      description: "The model that reviews a finished goal, as provider/id; empty for the session's own",
    }),
    commandTimeoutSeconds: Type.Number({
      default: 1800,
      exclusiveMinimum: 0,
      maximum: DAY,
      description: "How long a shell command may run in a goal or burst, unless the model gives it a timeout",
    }),
    retryDelaysSeconds: Type.Array(Type.Number({ minimum: 0, maximum: DAY }), {
      default: [30, 120, 300, 900, 1800, 3600],
      description:
        "The waits after a provider error outlasts Pi's own retries; after the last, the goal or burst stops",
    }),
  }),
  burst: Type.Object({ maxNudges: count("The most nudges in one go-on burst", 15) }),
  autoCompaction: Type.Object({
    enabled: toggle("Compact before the context is full, without stopping the run"),
    percentRemaining: Type.Number({
      default: 15,
      minimum: 0,
      maximum: 100,
      description: "Compact when this share of the context window is left; 0 leaves it to Pi's own reserve",
    }),
  }),
  handoffMaxTokens: count("The longest handoff document, in tokens", 8192),
  plan: Type.Object({
    allowTools: Type.Array(Type.String(), { default: [], description: "Further tools that plan mode admits, by name" }),
  }),
};
