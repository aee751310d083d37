import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import {
  createUserPrompt,
  readLocalInstructions,
  readPolicy,
  readUserPrompt,
  userPromptPath,
} from "../../persistence/instructions.ts";
import { fenced, modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";

interface Layer {
  /** Its element in the system prompt. */
  section: string;
  label: string;
  text: string;
  failed?: boolean;
}

/** Adds the instruction layers to the system prompt. They are read once, so that it stays cached. */
export function registerInstructions(app: App): void {
  let layers: Layer[] = [];

  function readLocal(ctx: ExtensionContext): string {
    const { text, cut } = ctx.isProjectTrusted() ? readLocalInstructions(ctx.cwd) : { text: "", cut: false };
    if (cut) app.notify(ctx, "AGENTS.local.md is larger than 32 KiB. The model gets only that much.", "warning");
    return cut ? `${text}\n\n${modelText("instructions-cut")}` : text;
  }

  app.pi.on("session_start", (_event, ctx) => {
    const load = (section: string, label: string, read: () => string): Layer => {
      try {
        return { section, label, text: read() };
      } catch (error) {
        app.notify(ctx, `${label} is not in force. ${messageOf(error)} Correct it, then /reload.`, "error");
        return { section, label, text: "", failed: true };
      }
    };
    layers = [
      load("operating_policy", "operating policy", readPolicy),
      load("user_instructions", "system-prompt.md", readUserPrompt),
      load("personal_instructions", "AGENTS.local.md", () => readLocal(ctx)),
    ].filter(({ text, failed }) => text || failed);
  });

  app.pi.on("before_agent_start", ({ systemPromptOptions: options }) => {
    for (const { section, text } of layers.filter(({ failed }) => !failed)) {
      options.sections[section] = text;
      // Pi ignores sections once an earlier extension has returned a whole prompt.
      if (options.forceSystemPrompt !== undefined) options.forceSystemPrompt += `\n\n${fenced(section, text)}`;
    }
  });

  const summary = (): string =>
    `Instructions: ${layers.map(({ label, failed }) => (failed ? `${label} (failed to load)` : label)).join(", ")}`;
  app.statusSection({ lines: () => [summary()] });

  app.command("statecraft system-prompt", {
    description: "Show or create your own instructions for every project",
    words: { init: "Create the file, unless it exists" },
    run(args, ctx) {
      const path = userPromptPath();
      if (args === "") {
        return app.notify(ctx, `${summary()}\nYour file is ${path}. /statecraft system-prompt init creates it.`);
      }
      if (args.toLowerCase() !== "init") throw new Error("Usage: /statecraft system-prompt [init]");
      createUserPrompt();
      app.notify(ctx, `Created ${path}. Write your instructions there, then /reload.`);
    },
  });
}
