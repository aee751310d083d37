import { CustomEditor, type KeybindingsManager } from "@earendil-works/pi-coding-agent";
import type { AutocompleteProvider, EditorTheme, TUI } from "@earendil-works/pi-tui";
import { highlightStart } from "../components/highlight.ts";
import { safelyTyped } from "../components/typed.ts";
import { IMAGE_MARKER, type Images, readImages } from "./images.ts";
import { withWordsOnTab } from "./tab.ts";

export interface Memory {
  /** Oldest first. */
  history: string[];
  images: Images;
}

interface EditorSetup {
  memory: Memory;
  accent(text: string): string;
  /** Whether a command of this name runs code, and so cannot take an image. */
  runsCode(command: string): boolean;
  /** Runs `paste`, and opens the marker of a text that was pasted before. */
  expandingRepeats(editor: Composer, paste: () => void): void;
}

export const HISTORY_LENGTH = 100;
const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];

function commandOf(text: string): string {
  return /^\/(\S+)/.exec(text)?.[1] ?? "";
}

/** Pi's editor, with highlighted commands, image markers, and pastes that open when repeated. */
export class Composer extends CustomEditor {
  readonly #setup: EditorSetup;
  #commands = new Set<string>();

  constructor(tui: TUI, theme: EditorTheme, keys: KeybindingsManager, setup: EditorSetup) {
    super(tui, theme, keys, { embedWorkingStatus: true });
    this.#setup = setup;
    for (const text of setup.memory.history) super.addToHistory(text);
  }

  override addToHistory(text: string): void {
    const { memory } = this.#setup;
    memory.history = [...memory.history.filter((each) => each !== text), text].slice(-HISTORY_LENGTH);
    super.addToHistory(text);
  }

  // Pi lists its built-in commands nowhere but in their completion.
  override setAutocompleteProvider(provider: AutocompleteProvider): void {
    super.setAutocompleteProvider(withWordsOnTab(provider, () => this.isShowingAutocomplete()));
    const list = async (): Promise<void> => {
      const found = await provider.getSuggestions(["/"], 0, 1, { signal: new AbortController().signal });
      this.#commands = new Set(found?.items.map(({ value }) => value));
    };
    list().catch(() => {});
  }

  override handleInput(data: string): void {
    const isPaste = data.startsWith(PASTE_START);
    const markers = isPaste && this.#asMarkers(data.slice(PASTE_START.length, -PASTE_END.length));
    if (markers) super.insertTextAtCursor(markers);
    else if (isPaste) this.#setup.expandingRepeats(this, () => super.handleInput(data));
    else super.handleInput(data);
  }

  // Pi's paste key inserts the clipboard's text, or the path of a file that holds its image.
  override insertTextAtCursor(text: string): void {
    super.insertTextAtCursor(this.#asMarkers(text) ?? text);
  }

  override getExpandedText(): string {
    return this.withPathsForCode(super.getExpandedText());
  }

  /** Shell lines and commands get no attachments from Pi, so in them an image goes back to being its path. */
  withPathsForCode(text: string): string {
    const { memory, runsCode } = this.#setup;
    const shell = text.trimStart().startsWith("!");
    return text.replace(IMAGE_MARKER, (marker) => {
      const path = memory.images.get(marker)?.path;
      if (!path) return marker;
      if (shell) return `'${path.replaceAll("'", "'\\''")}'`;
      return runsCode(commandOf(text.trimStart())) ? path : marker;
    });
  }

  override render(width: number): string[] {
    const lines = super.render(width).map(safelyTyped);
    const command = commandOf(this.getLines()[0] ?? "");
    if (!this.#commands.has(command)) return lines;
    return [...lines.slice(0, 1), ...highlightStart(lines.slice(1), `/${command}`, this.#setup.accent)];
  }

  #asMarkers(pasted: string): string | undefined {
    const draft = this.getText();
    const { memory, runsCode } = this.#setup;
    const wantsPath = draft.trimStart().startsWith("!") || runsCode(commandOf(draft));
    const images = wantsPath ? [] : readImages(pasted);
    if (images.length === 0) return undefined;
    // Numbers are never reused, so that a recalled prompt cannot pick up a different image.
    const used = [draft, ...memory.history, ...memory.images.keys()].join("").matchAll(IMAGE_MARKER);
    const last = [...used].reduce((highest, [, number]) => Math.max(highest, Number(number)), 0);
    const markers = images.map((image, index) => {
      const marker = `[image${last + index + 1}]`;
      memory.images.set(marker, image);
      return marker;
    });
    return pasted.replace(pasted.trim(), markers.join(" ")).replace(/[\r\n]+/g, " ");
  }
}
