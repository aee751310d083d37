import { messageOf } from "../../machines/rules/errors.ts";
import type { Unstamped } from "../../machines/world.ts";
import { fenced, modelText } from "../../persistence/resources.ts";
import type { App, Handlers, ToolLook } from "../api.ts";
import type { Guard } from "../guard/index.ts";
import { toolsCalled } from "../pi/response.ts";
import { askCharts } from "../tool-bridge.ts";
import { checkOf, runCheck } from "./check.ts";
import { answerIntent } from "./intents.ts";
import { applyChanges, type Change, changesOf, diffOf } from "./patch.ts";
import { digestOf, Project } from "./project.ts";
import { Intent, LAST_CHECK, observation, Patch } from "./protocol.ts";
import { notesOf } from "./recover.ts";
import { addTool, type Call, type Outcome } from "./tools.ts";

export interface Host extends Handlers<"applyPatch" | "checkProject"> {
  checkOf: typeof checkOf;
}

/** Adds the two tools, and carries out what the chart decides about their calls. */
export function createHost(app: App, guard: Guard, look: ToolLook, [intentTool, patchTool]: [string, string]): Host {
  const { workflows, settings, notify } = app;
  /** The call that waits on the chart: what it would write, and what it will tell the model. */
  let waiting: { changes: Change[]; said: string[] } = { changes: [], said: [] };

  /** Lasts until the chart has acted on the call. */
  function act({ signal }: Call<unknown>, event: Unstamped, changes: Change[] = []): Promise<Outcome> {
    const { send, world } = workflows.scope();
    const said: string[] = [];
    const stopped = modelText("semantic#stopped");
    const failure = (reason: string, ends: boolean): Outcome => ({
      text: [...said, reason].join("\n"),
      isError: true,
      ends,
    });
    waiting = { changes, said };
    return askCharts(workflows, event, signal, {
      answerIn({ event: last }) {
        if (world().semantic.matches({ on: "acting" })) return undefined;
        if (last.type === "semantic.checked") return { text: said.join("\n") };
        return last.type === "semantic.refused" ? failure(last.reason, last.final === true) : failure(stopped, true);
      },
      onAbort() {
        const { job } = world().semantic.context;
        if (job) send({ type: "semantic.refused", job, reason: stopped });
        return failure(stopped, true);
      },
    });
  }

  const intent = {
    name: intentTool,
    label: "Intent",
    description: modelText("semantic#intent-tool"),
    parameters: Intent,
  };
  addTool(app, look, intent, async (call) => {
    const { args, ctx, signal } = call;
    if (args.intent === "verify") return act(call, { type: "semantic.verify" });
    // It was written before the user decided, and would tell of a declined patch as done.
    if (args.intent === "complete" && toolsCalled(ctx).includes(patchTool))
      throw new Error(modelText("semantic#too-soon"));
    const { send, world } = workflows.scope();
    const project = new Project(ctx.cwd, settings);
    const { text, ends, ...disclosed } = await answerIntent(args, project, world().semantic.context, signal);
    send({ type: "semantic.answered", ...disclosed });
    // The run ends on this call, and only the TUI shows calls.
    if (ends && ctx.mode !== "tui") notify(ctx, args.intent === "complete" ? `${args.text}\n${text}` : `${args.text}`);
    return { text, ends };
  });

  const patch = { name: patchTool, label: "Patch", description: modelText("semantic#patch-tool"), parameters: Patch };
  addTool(app, look, patch, async (call) => {
    const { args, ctx } = call;
    const changes = changesOf(args, new Project(ctx.cwd, settings), workflows.world().semantic.context);
    return act(call, { type: "semantic.proposed", summary: args.summary, diff: diffOf(changes) }, changes);
  });

  return {
    checkOf,
    applyPatch({ job }, { ctx, send }) {
      const { changes, said } = waiting;
      try {
        applyChanges(changes, new Project(ctx.cwd, settings), notesOf(ctx.cwd));
        const summary = `patched ${changes.map(({ path }) => path).join(", ")}`;
        const { id, observations } = observation(summary);
        const documents = Object.fromEntries(
          changes.map(({ id, path, after }) => [id, { path, digest: digestOf(after) }]),
        );
        said.push(`${id}: ${summary}`);
        send({ type: "semantic.applied", job, documents, observations });
      } catch (error) {
        send({ type: "semantic.refused", job, reason: modelText("semantic#denied", { reason: messageOf(error) }) });
      }
    },
    async checkProject({ job }, scope) {
      const [{ said }, signal] = [waiting, scope.job(job)];
      const { passed, summary, output } = await runCheck(app, guard, scope, signal);
      if (signal.aborted) return;
      const { id, observations } = observation(summary, LAST_CHECK);
      // On the patch's line, which is all that a collapsed result shows.
      said.push([...said.splice(0), `${id}: ${summary}`].join("; "), ...(passed ? [] : [fenced("output", output)]));
      scope.send({ type: "semantic.checked", job, passed, observations });
    },
  };
}
