import { messageOf } from "../../machines/rules/errors.ts";
import type { Unstamped } from "../../machines/world.ts";
import { fenced, modelText } from "../../persistence/resources.ts";
import type { App, Handlers, ToolLook } from "../api.ts";
import type { Guard } from "../guard/index.ts";
import { toolsCalled } from "../pi/response.ts";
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

  /** Sends the event, and lasts until the chart has let go of the call's ticket. */
  function act({ ticket, signal }: Call<unknown>, event: Unstamped, changes: Change[] = []): Promise<Outcome> {
    const { send, world } = workflows.scope();
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    const said: string[] = [];
    const stopped = modelText("semantic#stopped");
    const fail = (reason: string, ends: boolean): void =>
      resolve({ text: [...said, reason].join("\n"), isError: true, ends });
    const abort = (): void => {
      send({ type: "semantic.refused", ticket, reason: stopped });
      fail(stopped, true);
    };
    const unsubscribe = workflows.subscribe((_ctx, { event: last }) => {
      if (world().semantic.context.ticket === ticket) return;
      if (last.type === "semantic.checked") resolve({ text: said.join("\n") });
      else if (last.type === "semantic.refused") fail(last.reason, last.final === true);
      else fail(stopped, true);
    });
    waiting = { changes, said };
    signal?.addEventListener("abort", abort);
    send(event);
    return promise.finally(() => {
      unsubscribe();
      signal?.removeEventListener("abort", abort);
    });
  }

  const intent = {
    name: intentTool,
    label: "Intent",
    description: modelText("semantic#intent-tool"),
    parameters: Intent,
  };
  addTool(app, look, intent, async (call) => {
    const { ticket, args, ctx, signal } = call;
    if (args.intent === "verify") return act(call, { type: "semantic.verify", ticket });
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
    const { ticket, args, ctx } = call;
    const changes = changesOf(args, new Project(ctx.cwd, settings), workflows.world().semantic.context);
    return act(call, { type: "semantic.proposed", ticket, summary: args.summary, diff: diffOf(changes) }, changes);
  });

  return {
    checkOf,
    applyPatch({ ticket }, { ctx, send }) {
      const { changes, said } = waiting;
      try {
        applyChanges(changes, new Project(ctx.cwd, settings), notesOf(ctx.cwd));
        const summary = `patched ${changes.map(({ path }) => path).join(", ")}`;
        const { id, observations } = observation(summary);
        const documents = Object.fromEntries(
          changes.map(({ id, path, after }) => [id, { path, digest: digestOf(after) }]),
        );
        said.push(`${id}: ${summary}`);
        send({ type: "semantic.applied", ticket, documents, observations });
      } catch (error) {
        send({ type: "semantic.refused", ticket, reason: modelText("semantic#denied", { reason: messageOf(error) }) });
      }
    },
    async checkProject({ ticket }, scope) {
      const [{ said }, signal] = [waiting, scope.job("semantic")];
      const { passed, summary, output } = await runCheck(app, guard, scope, signal);
      if (signal.aborted) return;
      const { id, observations } = observation(summary, LAST_CHECK);
      // On the patch's line, which is all that a collapsed result shows.
      said.push([...said.splice(0), `${id}: ${summary}`].join("; "), ...(passed ? [] : [fenced("output", output)]));
      scope.send({ type: "semantic.checked", ticket, passed, observations });
    },
  };
}
