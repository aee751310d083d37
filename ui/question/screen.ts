import { getMarkdownTheme, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { CURSOR_MARKER, Editor, Input, Markdown, matchesKey, parseKey, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { renderChoices } from "../components/choices.ts";
import type { Hint, Panel } from "../components/panel.ts";
import { isKey, keyFor, type Screen, type ScreenHost } from "../show-panel.ts";
import { oneLine, plain } from "../text.ts";
import { type Answer, CUSTOM_LABEL, countOf, LONGEST_TYPED, objection, type Question, toggled } from "./question.ts";

const CUSTOM = -1;
const MOVES = [
  ["tui.select.up", -1],
  ["tui.select.down", 1],
  ["tui.select.pageUp", -5],
  ["tui.select.pageDown", 5],
] as const;

export class QuestionScreen implements Screen {
  readonly #host: ScreenHost<Answer>;
  readonly #question: Question;
  readonly #previews: (Markdown | undefined)[];
  readonly #filter = new Input();
  readonly #editor: Editor;
  #focus: "list" | "filter" | "editor" = "list";
  #answer: Answer = { chosen: [] };
  #cursor = 0;
  #problem = "";
  #moved = false;

  /** `history` holds earlier typed answers, oldest first. */
  constructor(host: ScreenHost<Answer>, question: Question, history: string[]) {
    this.#host = host;
    this.#question = question;
    this.#previews = question.options.map(({ preview }) =>
      preview?.trim() ? new Markdown(plain(preview), 0, 0, getMarkdownTheme()) : undefined,
    );
    this.#editor = new Editor(host.tui, { borderColor: () => "", selectList: getSelectListTheme() });
    this.#editor.focused = true;
    this.#editor.onSubmit = (text) => this.#submitCustom(text);
    for (const text of history) this.#editor.addToHistory(text);
  }

  /** The options that pass the filter, by index, then the custom answer. */
  get #rows(): number[] {
    return [...this.#matching(this.#filter.getValue()), CUSTOM];
  }

  #matching(filter: string): number[] {
    const passes = (text = ""): boolean => oneLine(text).toLowerCase().includes(filter.toLowerCase());
    return this.#question.options.flatMap((each, at) => (passes(each.label) || passes(each.description) ? [at] : []));
  }

  handleInput(data: string): boolean {
    this.#problem = "";
    if (isKey(data, "tui.select.cancel")) this.#back();
    else if (this.#focus === "editor") this.#editor.handleInput(data);
    else if (this.#focus === "list") this.#listKey(data);
    else if (isKey(data, "tui.select.confirm")) this.#focus = "list";
    else this.#filterKey(data);
    return true;
  }

  #back(): void {
    if (this.#focus !== "list") this.#focus = "list";
    else if (this.#filter.getValue()) this.#setFilter("");
    else this.#host.close();
  }

  #listKey(data: string): void {
    const rows = this.#rows;
    const row = rows[this.#cursor] ?? CUSTOM;
    const key = parseKey(data) ?? "";
    const move = MOVES.find(([action]) => isKey(data, action));
    const { multiple } = this.#question;
    const filter = this.#filter.getValue();
    // A digit is text in an answer that matches no option, and in a filter such as "node 20".
    const isText = rows.length === 1 || (!multiple && filter !== "" && this.#matching(filter + key).length > 0);
    const numbered = /^[1-9]$/.test(key) && !isText ? rows[Number(key) - 1] : undefined;

    if (move) this.#moveTo(Math.max(0, Math.min(rows.length - 1, this.#cursor + move[1])));
    else if (key === "left" || key === "right") this.#host.scrollPages(key === "left" ? -1 : 1);
    else if (numbered !== undefined) this.#choose(numbered);
    else if (isKey(data, "tui.select.confirm")) {
      if (multiple && row !== CUSTOM) this.#change(this.#answer, true);
      else this.#choose(row);
    } else if (!multiple) this.#filterKey(data);
    else if (key === "/") this.#focus = "filter";
    else if (matchesKey(data, "space")) {
      if (row === CUSTOM && this.#answer.custom) this.#change({ chosen: this.#answer.chosen });
      else this.#choose(row);
    }
  }

  #filterKey(data: string): void {
    const before = this.#filter.getValue();
    this.#filter.handleInput(data);
    const text = this.#filter.getValue();
    if ([...text].length > LONGEST_TYPED) {
      this.#problem = `A filter has at most ${LONGEST_TYPED} characters.`;
      this.#setFilter(before);
    } else if (text !== before) this.#setFilter(text);
  }

  #setFilter(text: string): void {
    this.#filter.setValue(plain(text));
    this.#moveTo(0);
  }

  #moveTo(cursor: number): void {
    this.#cursor = cursor;
    this.#moved = true;
  }

  #choose(row: number): void {
    this.#moveTo(this.#rows.indexOf(row));
    if (row !== CUSTOM) return void this.#change(toggled(this.#answer, row), !this.#question.multiple);
    this.#focus = "editor";
    const unmatched = this.#rows.length === 1 ? this.#filter.getValue() : "";
    if (!this.#editor.getText()) this.#editor.setText(this.#answer.custom ?? unmatched);
  }

  #submitCustom(text: string): void {
    const { multiple } = this.#question;
    if (!text && !multiple) return;
    if (this.#change({ ...this.#answer, custom: text || undefined }, !multiple)) {
      this.#focus = "list";
      // Off the custom row, so that the next Enter sends the answer.
      this.#setFilter("");
    } else this.#editor.setText(text);
  }

  #change(answer: Answer, finished = false): boolean {
    this.#problem = objection(this.#question, answer, finished) ?? "";
    if (this.#problem) return false;
    this.#answer = answer;
    if (finished) this.#host.close(answer);
    return true;
  }

  panel(width: number): Panel {
    const { theme } = this.#host;
    const { text, options, multiple, min, max } = this.#question;
    const { chosen, custom } = this.#answer;
    const rows = this.#rows;
    const choices = rows.map((row) => ({
      label: oneLine(options[row]?.label ?? custom ?? CUSTOM_LABEL),
      description: oneLine(options[row]?.description ?? ""),
      ticked: multiple ? chosen.includes(row) || (row === CUSTOM && Boolean(custom)) : undefined,
    }));
    const list = renderChoices(choices, this.#cursor, width, theme);

    const cut = rows[this.#cursor] === CUSTOM ? [] : (list[this.#cursor]?.cut ?? []);
    const detail = [
      ...cut.flatMap((whole) => wrapTextWithAnsi(theme.fg("muted", whole), width)),
      ...(this.#previews[rows[this.#cursor] ?? CUSTOM]?.render(width) ?? []),
    ];
    const asked = wrapTextWithAnsi(theme.bold(plain(text).trim()), width);
    // A long question must not hide the details of the option just reached.
    if (this.#moved && detail.length > 0) this.#host.scrollTo(asked.length + 1);
    this.#moved = false;

    const editing = this.#focus === "editor";
    this.#filter.focused = !multiple || this.#focus === "filter";
    const filter = this.#focus === "filter" || this.#filter.getValue() ? this.#filter.render(width) : [];
    const entry = editing ? this.#editor.render(width).slice(1, -1) : [...filter, ...list.map(({ line }) => line)];
    const problem = this.#problem ? wrapTextWithAnsi(theme.fg("warning", this.#problem), width) : [];
    const caret = entry.findIndex((line) => line.includes(CURSOR_MARKER));
    const needed = min === max ? min : max > options.length ? `${min}+` : `${min}-${max}`;
    return {
      title: editing ? "Your answer" : "Question",
      note: multiple ? `${countOf(this.#answer)} chosen · needs ${needed}` : undefined,
      body: detail.length > 0 ? [...asked, "", ...detail] : asked,
      pinned: [...entry, ...problem],
      pinnedCursor: problem.length > 0 ? entry.length : this.#focus === "list" ? filter.length + this.#cursor : caret,
      hints: this.#hints(rows[this.#cursor] === CUSTOM),
      scrollKeys: this.#focus === "list" ? "←→" : undefined,
    };
  }

  #hints(onCustom: boolean): Hint[] {
    const { multiple } = this.#question;
    const [enter, esc] = [keyFor("tui.select.confirm"), keyFor("tui.select.cancel")];
    if (this.#focus === "filter") return [[enter, "done"]];
    if (this.#focus === "editor") {
      const submit: Hint = [keyFor("tui.input.submit"), multiple ? "add" : "send"];
      return [submit, [keyFor("tui.input.newLine"), "new line"], [esc, "back"]];
    }
    const confirm: Hint = [enter, onCustom ? "write" : multiple ? "send" : "choose"];
    const leave: Hint = [esc, this.#filter.getValue() ? "clear" : "cancel"];
    return multiple ? [["space", "tick"], confirm, ["/", "filter"], leave] : [confirm, ["type", "to filter"], leave];
  }
}
