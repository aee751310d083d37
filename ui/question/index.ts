import { contentText } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import type { App } from "../../effects/api.ts";
import { modelText } from "../../persistence/resources.ts";
import { oneLine, plain } from "../text.ts";
import { type Answer, type Details, Parameters, type Question, readQuestion, resultOf } from "./question.ts";

const HISTORY = { answers: 100, bytes: 64 * 1024 };

export function registerQuestion(app: App): void {
  if (!app.settings.current.ui.question) return;
  let history: string[] = [];
  app.pi.on("session_tree", () => {
    history = [];
  });

  function remember(text: string): void {
    history.push(text);
    while (history.length > HISTORY.answers || Buffer.byteLength(history.join("")) > HISTORY.bytes) history.shift();
  }

  async function ask(ctx: ExtensionContext, question: Question, signal?: AbortSignal): Promise<Answer | undefined> {
    if (ctx.mode !== "tui") return (await import("./dialogs.ts")).askInDialogs(ctx, question, signal);
    const [{ showPanel }, { QuestionScreen }] = await Promise.all([import("../show-panel.ts"), import("./screen.ts")]);
    const blocked = { kind: "question" as const, message: oneLine(question.text) };
    return showPanel<Answer>(ctx, (host) => new QuestionScreen(host, question, history), { signal, blocked });
  }

  app.tool<typeof Parameters, Details | undefined>(
    {
      name: "question",
      label: "Question",
      description: modelText("question-tool"),
      parameters: Parameters,
      exposure: "model-only",
      executionMode: "sequential",
      async execute(_id, params, signal, _onUpdate, ctx) {
        const question = readQuestion(params);
        const answer = await app.workflows.askUser(question.text, () => ask(ctx, question, signal));
        if (signal?.aborted) throw new Error("The run was stopped before the user answered.");
        if (answer?.custom) remember(answer.custom);
        const { text, details } = resultOf(question, answer);
        return { content: [{ type: "text", text }], details };
      },
      // The arguments are still streaming in, and unchecked.
      renderCall: ({ question }, theme) =>
        new Text(`${theme.bold(theme.fg("toolTitle", "question"))} ${oneLine(String(question ?? ""))}`, 0, 0),
      renderResult({ content, details }, _options, theme) {
        const answers = details?.answers ?? (details?.answer ? [details.answer] : undefined);
        const failure = plain(contentText(content));
        const lines = answers?.map((answer) => `${theme.fg("accent", "→")} ${plain(answer)}`) ?? [
          details?.cancelled ? theme.fg("muted", "Not answered") : theme.fg("error", failure),
        ];
        return new Text(lines.join("\n"), 0, 0);
      },
    },
    (ctx) => ctx.hasUI,
  );
}
