import { basename } from "node:path";
import { getLanguageFromPath, type ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { kindOfLook } from "../../machines/rules/guidance.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";

type Reminder = "read-fully" | "reread-edits";

/** Reminders ride on a tool's result, so they cost no request and leave the cached prefix alone. */
export function registerReminders(app: App): void {
  const given = new Set<Reminder>();
  let searches = 0;
  let goalTurn: number | undefined;

  function startOver(): void {
    given.clear();
    searches = 0;
  }

  function due({ toolName, input }: ToolResultEvent): Reminder | null {
    const { readFully, searchThreshold, rereadEdits } = app.settings.current.reminders;
    if (toolName === "edit" || toolName === "write") {
      return rereadEdits && isCode(String(input.path)) ? "reread-edits" : null;
    }
    const look = kindOfLook(toolName, input);
    if (look) searches = look === "search" ? searches + 1 : 0;
    return readFully && searches >= searchThreshold ? "read-fully" : null;
  }

  app.pi.on("message_start", ({ message }) => {
    if (message.role === "user") startOver();
  });

  app.pi.on("tool_result", (event) => {
    // A nested call's result is data for a script, and the model never sees it.
    if (event.isError || event.parentToolCallId) return;
    const turn = app.workflows.status().goal?.turn;
    if (turn !== goalTurn) startOver();
    goalTurn = turn;
    const reminder = due(event);
    if (!reminder || given.has(reminder)) return;
    given.add(reminder);
    return {
      content: [...event.content, { type: "text", text: `\n${modelText(`reminder-${reminder}`)}` }],
      structuredContent: event.structuredContent,
    };
  });

  app.statusSection({
    lines() {
      const { readFully, searchThreshold, rereadEdits } = app.settings.current.reminders;
      const on = [readFully && `read fully (threshold ${searchThreshold})`, rereadEdits && "reread edits"];
      return [`Reminders: ${on.filter(Boolean).join(", ") || "off"}`];
    },
  });
}

/** By Pi's table of languages, less its prose and data formats, plus common ones that it lacks. */
function isCode(path: string): boolean {
  const language = getLanguageFromPath(basename(path));
  if (language) return !/^(markdown|json|yaml|toml|xml)$/.test(language);
  return /\.([cm]ts|vue|svelte|astro|kts|mm?|fs|pl|jl|zig|elm|sol|cu)$/i.test(path);
}
