import { type ExtensionContext, getDocsPath, getExamplesPath } from "@earendil-works/pi-coding-agent";
import { mentions } from "../../machines/rules/guidance.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";

const MESSAGE_TYPE = "statecraft-pointers";

interface Note {
  customType: string;
  content: string;
  display: false;
}

/** A prompt that mentions a keyword comes with a note on where to look, once while that note is in context. */
export function registerPointers(app: App): void {
  function pointers(): [keyword: string, text: string][] {
    const { enabled, keywords } = app.settings.current.pointers;
    if (!enabled) return [];
    const builtIn = { Pi: modelText("pointer-pi", { docs: getDocsPath(), examples: getExamplesPath() }) };
    const all = [builtIn, keywords].flatMap(Object.entries<string>);
    const byKeyword = new Map(all.map(([keyword, text]) => [keyword.trim().toLowerCase(), text.trim()]));
    return [...byKeyword].filter(([keyword, text]) => keyword && text);
  }

  /** Notes that Pi holds until the current response and its tools have finished. */
  let held = "";

  function noteOn(prompt: string, ctx: ExtensionContext): Note | undefined {
    const lines = pointers()
      .filter(([keyword]) => mentions(prompt, keyword))
      .map(([keyword, text]) => `- ${keyword}: ${text}`);
    if (lines.length === 0) return;
    const sent = ctx.sessionManager
      .buildContextEntries()
      .flatMap((entry) => (entry.type === "custom_message" && entry.customType === MESSAGE_TYPE ? [entry.content] : []))
      .join("\n");
    const fresh = lines.filter((line) => !sent.includes(line) && !held.includes(line));
    if (fresh.length === 0) return;
    return { customType: MESSAGE_TYPE, content: modelText("pointers", { pointers: fresh.join("\n") }), display: false };
  }

  app.pi.on("before_agent_start", (event, ctx) => {
    held = "";
    const { goal } = app.workflows.status();
    const objective = goal?.state === "running" ? goal.objective : "";
    return { message: noteOn(event.messageType === "custom" ? objective : event.prompt, ctx) };
  });

  // A message typed during a run starts none. Queueing its note as steering would cost a request.
  app.pi.on("input", ({ text, streamingBehavior }, ctx) => {
    const note = streamingBehavior && noteOn(text, ctx);
    if (!note) return;
    held += note.content;
    app.pi.sendMessage(note, { triggerTurn: false });
  });

  app.statusSection({
    lines() {
      const keywords = pointers().map(([keyword]) => keyword);
      return [`Context pointers: ${keywords.join(", ") || "off"}`];
    },
  });
}
