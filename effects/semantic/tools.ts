import { type ToolCall, validateToolArguments } from "@earendil-works/pi-ai";
import type { ExtensionContext, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Static, TSchema } from "typebox";
import { messageOf } from "../../machines/rules/errors.ts";
import { anyHas } from "../../machines/world.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App, ToolLook } from "../api.ts";
import { gateOf } from "../gate.ts";
import { Malformed } from "./protocol.ts";

export interface Outcome {
  text: string;
  isError?: boolean;
  /** It is the user's turn, unless a goal or burst owns the run. */
  ends?: boolean;
}

export interface Call<Args> {
  args: Args;
  ctx: ExtensionContext;
  signal: AbortSignal | undefined;
}

/** Adds one of the mode's tools, unless its name is taken. It tells the chart of every malformed call. */
export function addTool<Params extends TSchema>(
  app: App,
  look: ToolLook,
  tool: Pick<ToolDefinition<Params>, "name" | "label" | "description" | "parameters">,
  answer: (call: Call<Static<Params>>) => Promise<Outcome>,
): void {
  const { pi, workflows } = app;
  if (pi.getAllTools().some(({ name }) => name === tool.name)) return;

  function malformed(flaw: string, { send } = workflows.scope()): Error {
    send({ type: "semantic.malformed" });
    return new Error(modelText("semantic#malformed", { flaw }));
  }

  pi.registerTool({
    ...look,
    ...tool,
    defaultActive: false,
    exposure: "model-only",
    executionMode: "sequential",
    prepareLoadout: gateOf(app).prepareLoadout,
    // Pi's own validation comes next, and would fail unheard.
    prepareArguments(given) {
      // Some providers fill every optional field with null.
      const args = Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null));
      try {
        return validateToolArguments(tool, { name: tool.name, arguments: args } as ToolCall);
      } catch (error) {
        throw malformed(messageOf(error).replace(/\s*Received arguments.*/s, ""));
      }
    },
    async execute(_id, args, signal, _onUpdate, ctx) {
      const scope = workflows.scope();
      if (!scope.world().semantic.matches({ on: "listening" })) throw new Error(modelText("semantic#withdrawn"));
      try {
        const { text, isError, ends = false } = await answer({ args: args as Static<Params>, ctx, signal });
        const reports = ends && anyHas(scope.world(), "in-turn");
        const said = reports ? `${text}\n${modelText("semantic#report")}` : text;
        return { content: [{ type: "text", text: said }], details: undefined, isError, terminate: ends && !reports };
      } catch (error) {
        if (error instanceof Malformed) throw malformed(error.message, scope);
        scope.send({ type: "semantic.answered" });
        throw new Error(modelText("semantic#denied", { reason: messageOf(error) }));
      }
    },
  });
}
