import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Editor, TUI } from "@earendil-works/pi-tui";
import type { PiEditor } from "../api.ts";

// What we need of Pi's editor that its interfaces leave out. On a Pi built otherwise, each part warns once and gives way.

/** The public `setText` would forget every other paste in the draft, and nothing public moves the cursor. */
interface EditorInternals {
  pastes: Map<number, string>;
  pasteCounter: number;
  state: { lines: string[]; cursorLine: number; cursorCol: number };
}

/** Both of Pi's screens have this method, but the `TUI` that an extension is promised does not. */
interface KnowsFocus {
  getFocusedComponent?(): Partial<Editor> | null;
}

function internalsOf(editor: Editor): EditorInternals | undefined {
  const inside = editor as unknown as Partial<EditorInternals>;
  const { pastes, pasteCounter, state } = inside;
  const { line, col } = editor.getCursor();
  const isAsKnown =
    pastes instanceof Map &&
    typeof pasteCounter === "number" &&
    Array.isArray(state?.lines) &&
    state.cursorLine === line &&
    state.cursorCol === col;
  return isAsKnown ? (inside as EditorInternals) : undefined;
}

function markerOf(id: number): RegExp {
  return new RegExp(`\\[paste #${id}( [^\\]]*)?\\]`);
}

function pasteAndExpand(editor: Editor, inside: EditorInternals, paste: () => void): void {
  const count = inside.pasteCounter;
  const before = editor.getText();
  paste();
  if (inside.pasteCounter === count) return;

  // Pi puts a space before a paste that looks like a path.
  const pasted = inside.pastes.get(inside.pasteCounter)?.replace(/^ /, "");
  for (const [id, text] of inside.pastes) {
    const marker = id <= count && text.replace(/^ /, "") === pasted && markerOf(id).exec(before);
    if (!marker) continue;
    inside.pastes.delete(inside.pasteCounter--);
    const head = before.slice(0, marker.index) + text;
    Object.assign(inside.state, {
      lines: (head + before.slice(marker.index + marker[0].length)).split("\n"),
      cursorLine: head.split("\n").length - 1,
      cursorCol: head.length - head.lastIndexOf("\n") - 1,
    });
    editor.onChange?.(editor.getText());
    return;
  }
}

export function createPiEditor(): PiEditor {
  const warned = new Set<string>();
  function warnOnce(ctx: ExtensionContext, loss: string): void {
    if (warned.has(loss)) return;
    warned.add(loss);
    ctx.ui.notify(`On this Pi, ${loss}. Update pi-statecraft.`, "warning");
  }

  return {
    expandingRepeats(ctx, editor, paste) {
      const inside = internalsOf(editor);
      if (inside) return pasteAndExpand(editor, inside, paste);
      paste();
      warnOnce(ctx, "pasting a text again cannot open its marker");
    },
    isPromptFocused(ctx, tui: TUI & KnowsFocus) {
      if (!tui.getFocusedComponent) {
        warnOnce(ctx, "Esc in a dialog also stops work that is waiting");
        // A needless pause is undone by one command, but an ignored Esc spends tokens.
        return true;
      }
      const focused = tui.getFocusedComponent();
      return typeof focused?.getText === "function" && !focused.isShowingAutocomplete?.();
    },
  };
}
