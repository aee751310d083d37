import { StringEnum } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import { parseStep, type Step } from "../../machines/rules/computer.ts";
import { fenced, modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import type { Asker, Operator } from "./operator.ts";

function lazyOperator(asksToRead: boolean): () => Promise<Operator> {
  let operator: Promise<Operator> | undefined;
  return () => (operator ??= import("./operator.ts").then(({ Operator }) => new Operator({ asksToRead })));
}

function asker(ctx: ExtensionContext, ask: (question: string) => Promise<boolean>, signal?: AbortSignal): Asker {
  return {
    signal,
    async confirm(question) {
      if (!ctx.hasUI) throw new Error("This needs the user's confirmation, which only an interactive Pi can ask for.");
      if (!(await ask(question))) throw new Error("Not confirmed, so nothing was done.");
    },
  };
}

function registerTool(app: App): void {
  const operator = lazyOperator(true);
  const parameters = Type.Object({
    action: StringEnum(["apps", "observe", "click", "type", "key"] as const),
    app: Type.Optional(Type.String()),
    digest: Type.Optional(Type.String()),
    element: Type.Optional(Type.Integer()),
    text: Type.Optional(Type.String()),
    key: Type.Optional(Type.String()),
  });
  const needs: Record<Step["action"], (keyof Static<typeof parameters>)[]> = {
    apps: [],
    observe: ["app"],
    click: ["digest", "element"],
    type: ["digest", "element", "text"],
    key: ["digest", "key"],
  };
  app.tool({
    name: "computer",
    label: "Computer",
    description: modelText("computer-tool"),
    parameters,
    executionMode: "sequential",
    async execute(_id, params, signal, _onUpdate, ctx) {
      if (!app.settings.current.computer.tool) throw new Error("The user has turned this tool off.");
      const step = params as Step;
      const missing = needs[step.action].filter((name) => params[name] === undefined || params[name] === "");
      if (missing.length > 0) throw new Error(`${params.action} needs ${missing.join(" and ")}.`);
      const desktop = await operator();
      // A second call in one response still counts by the numbers from before the first.
      if (needs[step.action].includes("digest") && params.digest !== desktop.digest) {
        throw new Error("That is not the latest observation's digest, so nothing was done. Observe the app again.");
      }
      const ask = (question: string): Promise<boolean> =>
        app.workflows.askUser(question, () =>
          ctx.ui.confirm("The model asks to use your computer", question, { signal }),
        );
      const result = await desktop.run(step, asker(ctx, ask, signal));
      return { content: [{ type: "text", text: fenced("screen", result) }], details: undefined };
    },
  });
}

export function registerComputer(app: App): void {
  const operator = lazyOperator(false);
  app.command("computer", {
    description: "Observe and operate another app through its accessibility tree",
    words: {
      apps: "List the running apps",
      observe: "Show an app's controls, numbered",
      click: "Press a control, by number",
      type: "Type text into a control, by number",
      key: "Press a key in the observed app",
    },
    async run(args, ctx) {
      const step = parseStep(args);
      const ask = (question: string): Promise<boolean> => ctx.ui.confirm("Computer use", question);
      app.notify(ctx, await (await operator()).run(step, asker(ctx, ask)));
    },
  });
  if (app.settings.current.computer.tool) registerTool(app);
}
