import type { Theme } from "@earendil-works/pi-coding-agent";
import { type Input, parseKey, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Draft } from "../../machines/plan/chart.ts";
import { titleOf } from "../../machines/rules/plan-text.ts";
import { visible } from "../../machines/rules/visible.ts";
import { choiceRow, movedCursor } from "../components/choice-row.ts";
import { memo } from "../components/memo.ts";
import type { Hint, Panel } from "../components/panel.ts";
import { safelyTyped } from "../components/typed.ts";
import { isKey, keyFor, type Screen, type ScreenHost } from "../show-panel.ts";
import { oneLine } from "../text.ts";
import { inputWith, textOf } from "../typing.ts";
import { CHOICES, type Choice } from "./choices.ts";

export interface Review {
  /** "edit" asks for the editor, after which the screen comes back. */
  choice: Choice | "edit";
  draft: Draft;
  feedback: string;
}

/** The source as it will be saved. Rendered Markdown would hide comments and link targets from the approver. */
function planLines(content: string, width: number, theme: Theme): string[] {
  return visible(content.trimEnd())
    .split("\n")
    .flatMap((line) => {
      if (/^#+\s/.test(line)) return wrapTextWithAnsi(theme.bold(theme.fg("mdHeading", line)), width);
      const lead = /^ {0,6}(?:\d{1,3}[.)]|[-*]) /.exec(line)?.[0] ?? "";
      return wrapTextWithAnsi(line.slice(lead.length), width - lead.length).map(
        (part, row) => (row === 0 ? theme.fg("mdListBullet", lead) : " ".repeat(lead.length)) + part,
      );
    });
}

/** `replaces` is the objective of an unfinished goal, which a new one would end. */
export function approvalScreen({ theme, close }: ScreenHost<Review>, proposed: Draft, replaces?: string): Screen {
  let draft = proposed;
  let cursor = 0;
  let field: { label: string; input: Input } | undefined;
  const linesAt = memo((width: number) => planLines(proposed.content, width, theme));

  function ask(label: string, value: string, submit: (text: string) => void): void {
    const input = inputWith(value);
    input.onEscape = () => {
      field = undefined;
    };
    input.onSubmit = (text) => {
      field = undefined;
      submit(text.trim());
    };
    field = { label, input };
  }

  function askFeedback(start: string): void {
    cursor = 0;
    ask("What should change?", start, (feedback) => close({ choice: "keep", draft, feedback }));
  }

  function choose(): void {
    const choice = CHOICES[cursor]?.choice ?? "keep";
    if (choice === "keep") askFeedback("");
    else close({ choice, draft, feedback: "" });
  }

  function changeCheck(): void {
    ask("The check, or nothing for none", visible(draft.check ?? ""), (check) => {
      draft = { ...draft, check: check || null };
    });
  }

  function panel(width: number): Panel {
    const facts = [
      `${theme.fg("muted", "Done when")}  ${draft.check ? `${visible(draft.check)} ${theme.fg("muted", "passes")}` : theme.fg("warning", "no check is set")}`,
      `${theme.fg("muted", "Saved as")}   ${draft.path}`,
    ];
    // What does not fit on its one line also scrolls with the plan, whole.
    const [check = [], path = []] = facts.map((fact) =>
      fact.includes("\n") || visibleWidth(fact) > width ? wrapTextWithAnsi(fact, width) : [],
    );
    const body = [...check, ...linesAt(width), ...path];
    const startsGoal = ["goal", "fresh"].includes(CHOICES[cursor]?.choice ?? "");
    const warning =
      replaces && startsGoal ? [theme.fg("warning", `! Replaces the paused goal: ${oneLine(replaces)}`)] : [];
    const actions = field
      ? [field.label, ...field.input.render(width).map(safelyTyped)]
      : choiceRow(
          CHOICES.map(({ label }) => label),
          cursor,
          width,
          theme,
        );
    const pinned = [...facts.map((fact) => fact.replaceAll("\n", " ↵ ")), ...actions, ...(field ? [] : warning)];

    const [enter, esc] = [keyFor("tui.select.confirm"), keyFor("tui.select.cancel")];
    const typing: Hint[] = [
      [enter, "done"],
      [esc, "back"],
    ];
    const choosing: Hint[] = [
      ["←→", "select"],
      [enter, "choose"],
      ["e", "edit"],
      ["c", "check"],
      [esc, "keep planning"],
    ];
    return {
      title: `Plan · ${oneLine(titleOf(draft.content))}`,
      body,
      pinned,
      pinnedCursor: field ? undefined : facts.length + actions.findIndex((line) => line.includes("→")),
      hints: field ? typing : choosing,
      scrollKeys: "↑↓",
    };
  }

  return {
    panel,
    handleInput(data) {
      const key = parseKey(data) ?? "";
      const moved = movedCursor(data, cursor, CHOICES.length);
      if (field) {
        if (["up", "down", "pageUp", "pageDown"].includes(key)) return false;
        field.input.handleInput(data);
      } else if (isKey(data, "tui.select.cancel")) close({ choice: "keep", draft, feedback: "" });
      else if (isKey(data, "tui.select.confirm")) choose();
      else if (moved !== undefined) cursor = moved;
      else if (key === "e") close({ choice: "edit", draft, feedback: "" });
      else if (key === "c") changeCheck();
      // Otherwise a sentence with a digit in it, typed as the screen opens, would approve on its Enter.
      else if (textOf(data)) askFeedback(textOf(data));
      else return false;
      return true;
    },
  };
}
