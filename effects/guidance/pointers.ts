import { getDocsPath, getExamplesPath } from "@earendil-works/pi-coding-agent";
import { mentions } from "../../machines/rules/guidance.ts";
import type { App } from "../../persistence/app.ts";
import { modelText } from "../../persistence/resources.ts";

const MESSAGE_TYPE = "statecraft-pointers";

/** A prompt that mentions a keyword is followed by a note on where to look, once while that note is in context. */
export function registerPointers(app: App): void {
  function pointers(): [keyword: string, text: string][] {
    const { enabled, keywords } = app.settings.current.pointers;
    if (!enabled) return [];
    const builtIn = { Pi: modelText("pointer-pi", { docs: getDocsPath(), examples: getExamplesPath() }) };
    const all = [builtIn, keywords].flatMap(Object.entries<string>);
    const byKeyword = new Map(all.map(([keyword, text]) => [keyword.trim().toLowerCase(), text.trim()]));
    return [...byKeyword].filter(([keyword, text]) => keyword && text);
  }

  app.pi.on("before_agent_start", (event, ctx) => {
    if (event.messageType === "custom") return;
    const lines = pointers()
      .filter(([keyword]) => mentions(event.prompt, keyword))
      .map(([keyword, text]) => `- ${keyword}: ${text}`);
    if (lines.length === 0) return;
    const sent = ctx.sessionManager
      .buildContextEntries()
      .flatMap((entry) => (entry.type === "custom_message" && entry.customType === MESSAGE_TYPE ? [entry.content] : []))
      .join("\n");
    const fresh = lines.filter((line) => !sent.includes(line));
    if (fresh.length === 0) return;
    const content = modelText("pointers", { pointers: fresh.join("\n") });
    return { message: { customType: MESSAGE_TYPE, content, display: false } };
  });

  app.statusSection({
    lines() {
      const keywords = pointers().map(([keyword]) => keyword);
      return [`Context pointers: ${keywords.join(", ") || "off"}`];
    },
  });
}
