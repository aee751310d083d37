import { contentText } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";
import { modelText } from "../../persistence/resources.ts";
import { Composer, HISTORY_LENGTH, type Memory } from "./editor.ts";
import { imagesIn } from "./images.ts";
import { imagePreview } from "./preview.ts";

/** Pi's own editor keeps its history and draft through /new and /reload, which nothing in an extension outlives. */
function memoryOfProcess(): Memory {
  const holder = globalThis as Record<symbol, Memory | undefined>;
  const key = Symbol.for("pi-statecraft.editor");
  holder[key] ??= { history: [], images: new Map() };
  return holder[key];
}

/** Pi fills the history before our editor exists when it switches session. */
function promptsOf(ctx: ExtensionContext): string[] {
  return ctx.sessionManager.buildContextEntries().flatMap((entry) => {
    if (entry.type !== "message" || entry.message.role !== "user") return [];
    return contentText(entry.message.content, "");
  });
}

export function registerComposer({ pi, settings, invoke, isMisread, piEditor }: App): void {
  if (!settings.current.ui.editor) return;
  const memory = memoryOfProcess();
  const runsCode = (command: string): boolean =>
    command !== "" &&
    (["export", "import"].includes(command) ||
      pi.getCommands().some(({ name, source }) => source === "extension" && name.split(":")[0] === command));

  // This event follows every package's `session_start`, so their editors come first in any load order.
  pi.on("resources_discover", (_event, ctx) => {
    if (ctx.mode !== "tui" || ctx.ui.getEditorComponent()) return;
    const { ui } = ctx;
    const accent = (text: string): string => ui.theme.fg("accent", text);
    let made: Composer | undefined;
    ui.setEditorComponent((tui, theme, keys) => {
      made = new Composer(tui, theme, keys, {
        memory,
        accent,
        runsCode,
        expandingRepeats: (editor, paste) => piEditor.expandingRepeats(ctx, editor, paste),
      });
      return made;
    });
    if (!made) return;
    const editor = made;
    const submit = editor.onSubmit;
    editor.onSubmit = (draft) => {
      const text = editor.withPathsForCode(draft);
      if (!isMisread(text)) return submit?.(text);
      // As a prompt it would wait for a compaction to end, even if it is `/goal pause`.
      editor.addToHistory(text);
      invoke(text);
    };
    for (const prompt of promptsOf(ctx).slice(-HISTORY_LENGTH)) {
      editor.addToHistory(prompt);
      // A resumed session may have used one of our markers for another image.
      for (const [marker, { path }] of imagesIn(prompt, memory.images)) {
        if (!prompt.includes(path)) memory.images.delete(marker);
      }
    }

    const source = {
      images: () => (memory.images.size > 0 && made?.focused ? imagesIn(made.getText(), memory.images) : []),
      showsPictures: () => pi.getSettings().terminal?.showImages !== false,
      modelSeesImages: () => ctx.model?.input.includes("image") !== false,
    };
    ui.setWidget("statecraft-images", (tui, theme) => imagePreview(tui, theme, source));
  });

  pi.on("input", ({ text, images = [], source }) => {
    const pasted = source === "interactive" ? imagesIn(text, memory.images) : [];
    if (pasted.length === 0) return;
    // Pi alone would have given the model the path, which it may need in order to copy or move the file.
    const notes = pasted
      .map(([marker, { path }]) => modelText("image-attached", { marker, path }))
      .filter((note) => !text.includes(note));
    return {
      action: "transform",
      text: [text, ...notes].join("\n\n"),
      images: [...images, ...pasted.map(([, { data, mimeType }]) => ({ type: "image" as const, data, mimeType }))],
    };
  });
}
