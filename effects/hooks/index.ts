import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isUnattended } from "../../machines/status.ts";
import type { HookEvent } from "../../persistence/hooks-file.ts";
import { fenced, modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { SessionHooks } from "./project.ts";
import { type Occasion, runHook } from "./run.ts";

export function registerHooks(app: App): void {
  const { pi } = app;
  const ended = new AbortController();
  let project: SessionHooks | undefined;
  /** The `goal_stopped` hooks still to finish. Nothing in Pi waits for them, and they must keep their order. */
  let announcements: Promise<unknown> = Promise.resolve();
  let settling: Promise<unknown> | undefined;

  /** Runs an event's hooks in order. Gives the failure that blocks a tool call, if there is one. */
  async function fire(event: HookEvent, occasion: Occasion, ctx: ExtensionContext): Promise<string | undefined> {
    const hooks = project?.runnable.filter(
      (hook) => hook.event === event && (hook.matcher?.test(occasion.tool) ?? true),
    );
    if (!hooks?.length || ended.signal.aborted) return;
    const { cwd } = ctx;
    // Outside a tool call Pi has no signal for Esc, or one that the very stop being announced has aborted.
    const escaped = new AbortController();
    const release = occasion.tool ? undefined : app.onEscape(ctx, () => escaped.abort());
    const signal = AbortSignal.any([ended.signal, (occasion.tool && ctx.signal) || escaped.signal]);
    try {
      for (const hook of hooks) {
        const failure = await runHook(hook, occasion, cwd, signal);
        if (failure && !signal.aborted) app.notify(ctx, failure, "error");
        if (failure && event === "tool_call") return failure;
      }
    } finally {
      release?.();
    }
  }

  pi.on("session_start", (_event, ctx) => {
    if (app.settings.current.hooks.enabled) project ??= new SessionHooks(app, ctx, ended.signal);
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const { signal } = ctx;
    if (project?.asking && !signal?.aborted) {
      const answered = Promise.race([project.asking, once(signal ?? ended.signal, "abort")]);
      await app.workflows.askUser("Run this project's hooks?", () => answered);
    }
    if (project?.asking) return { block: true, reason: modelText("hook-unanswered") };
    if (project?.faults.length) {
      return { block: true, reason: modelText("hook-fault", { faults: fenced("fault", project.faults.join("\n")) }) };
    }
    const failure = await fire("tool_call", { tool: toolName, payload: input }, ctx);
    if (failure) return { block: true, reason: modelText("hook-blocked", { failure: fenced("hook", failure) }) };
  });

  pi.on("tool_result", async ({ toolName, input, isError }, ctx) => {
    await fire("tool_result", { tool: toolName, payload: { input, isError } }, ctx);
  });

  app.onRunEnd(async ({ aborted }, ctx) => {
    settling = fire("agent_settled", { tool: "", payload: {} }, ctx);
    // Pi holds back whatever is typed during this handler, so `/goal pause` would seem dead until a slow hook ends.
    // A goal's next run waits for the hooks as it starts instead.
    if (aborted || !isUnattended(app.workflows.world())) await settling;
  });

  pi.on("before_agent_start", async () => {
    await settling;
  });

  app.workflows.onStop(({ workflow, state, reason }, ctx) => {
    if (workflow !== "goal") return;
    announcements = announcements.then(() => fire("goal_stopped", { tool: "", payload: { state, reason } }, ctx));
  });

  pi.on("session_shutdown", async () => {
    // A print run ends the moment its goal does, which is when the hook matters most.
    await announcements;
    ended.abort();
    // Those who hear of the run's end after us must run while their context is still valid.
    await settling;
    await setImmediate();
  });

  const off = "off in the settings";
  app.statusSection({ lines: () => [`Hooks: ${project?.summary ?? off}`] });
  app.command("statecraft hooks", {
    description: "Show this project's hooks, and approve or decline them",
    run: (_args, ctx) => (project ? project.review(ctx) : app.notify(ctx, `Hooks: ${off}`)),
  });
}
