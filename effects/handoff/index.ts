import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import type { App, Handlers } from "../api.ts";
import { draftHandoff } from "./draft.ts";
import { seedOf } from "./seed.ts";

// Only a command may replace the session, and only the new session's copy of us may act in it.
const LEAVE = "statecraft --leave";
const ARRIVE = "statecraft --arrive";

export function handoffEffects(app: App): Handlers<"draftHandoff" | "openSession"> {
  const { pi, workflows } = app;

  async function leave(args: string, ctx: ExtensionCommandContext): Promise<void> {
    const { send, world } = workflows.scope();
    const { job } = world().handoff.context;
    if (!job || !world().handoff.matches({ underWay: { moving: "opening" } })) return;
    const carry = JSON.stringify([ctx.model?.provider, ctx.model?.id, pi.getThinkingLevel()]);
    let problem: string | undefined;
    try {
      const seed = seedOf(ctx, world(), args === "paused");
      // A throw in either callback would end the TUI.
      const { cancelled } = await ctx.newSession({
        parentSession: ctx.sessionManager.getSessionFile(),
        async setup(session) {
          try {
            seed(session);
          } catch (error) {
            problem = `The new session could not be saved (${messageOf(error)}). The old one still has your work: see /resume.`;
          }
        },
        async withSession(next) {
          if (problem) app.notify(next, problem, "error");
          else await next.sendUserMessage(`/${ARRIVE} ${carry}`, { expandPromptTemplates: true }).catch(() => {});
        },
      });
      if (cancelled) throw new Error("another extension cancelled the switch");
    } catch (error) {
      send({ type: "handoff.failed", job, message: `The new session was not opened: ${messageOf(error)}.` });
    }
  }

  async function arrive(args: string, ctx: ExtensionCommandContext): Promise<void> {
    const [provider, id, thinkingLevel] = JSON.parse(args);
    const model = ctx.modelRegistry.find(provider, id);
    const onModel = (ctx.model?.provider === provider && ctx.model?.id === id) || (model && (await pi.setModel(model)));
    pi.setThinkingLevel(thinkingLevel);
    app.notify(
      ctx,
      "Handed off to a fresh session. The old one stays in /resume.",
      ctx.hasUI || workflows.world().goal.matches("none") ? "info" : "warning",
    );
    if (onModel) return workflows.send({ type: "handoff.arrived" });
    const message = `${provider}/${id} is not available in the new session. Choose a model with /model.`;
    workflows.send({ type: "handoff.abandoned", message, carryOn: false });
    throw new Error(message);
  }

  app.command(LEAVE, { description: "", run: leave });
  app.command(ARRIVE, { description: "", run: arrive });
  return {
    draftHandoff: ({ job }, scope) => draftHandoff(app, scope, job),
    openSession: ({ paused }) => app.invoke(`/${LEAVE} ${paused ? "paused" : ""}`),
  };
}
