import type { Editor } from "@earendil-works/pi-tui";

/** The one place we reach into Pi's editor: its public `setText` would forget every other paste in the draft. */
interface Internals {
  pastes: Map<number, string>;
  pasteCounter: number;
  state: { lines: string[]; cursorLine: number; cursorCol: number };
}

function markerOf(id: number): RegExp {
  return new RegExp(`\\[paste #${id}( [^\\]]*)?\\]`);
}

/** Runs `paste`. If that added a marker for a text which already has one, the first opens in place instead. */
export function expandingRepeats(editor: Editor, paste: () => void): void {
  const inside = editor as unknown as Internals;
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
    inside.state = {
      lines: (head + before.slice(marker.index + marker[0].length)).split("\n"),
      cursorLine: head.split("\n").length - 1,
      cursorCol: head.length - head.lastIndexOf("\n") - 1,
    };
    editor.onChange?.(editor.getText());
    return;
  }
}
