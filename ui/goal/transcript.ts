import { contentText } from "@earendil-works/pi-ai";
import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";
import { type Decision, REPORT_TOOL, type ReportDetails } from "../../machines/decision.ts";
import { CUE_TYPE } from "../../machines/effects.ts";
import { still } from "../components/cached.ts";
import { renderCard, renderRule } from "../components/report-row.ts";

/** The custom entry that keeps an outcome in the transcript. Its data is the text. */
export const CARD_ENTRY = "statecraft-card";

const COLOURS: Record<string, ThemeColor> = { "✓": "success", "○": "muted", "■": "error", "▶": "accent" };

const CUES: Record<string, string> = {
  // This cue also opens a plan's first turn in a fresh session, and the turn after an edit.
  "goal#resume": "working on the goal",
  "goal#continue": "goal continues",
  "goal#remind": "no report: reminded once",
  "goal#wake": "the wait is over",
  "goal#retry": "trying the provider again",
  "go-on#nudge": "go on",
  "go-on#retry": "trying the provider again",
  "turn#interrupted": "resumed after compaction",
};

const REFUSALS: Record<string, string> = {
  "goal#refused": "; the proof failed",
  "goal#weakened": "; the checks were weakened",
  "goal#user-decides": "; the checks were still weakened",
  "goal#rejected": "; the review found gaps",
};

/** A report in a few words, as in "turn 7 · reproduced it · next: fix total()". */
export function reportText({ status, evidence = "", nextAction }: Partial<Decision>, answer = ""): string {
  const claim = `claimed done${REFUSALS[answer] ?? ""}`;
  const lead = { complete: claim, blocked: "blocked", ask: "asked", wait: "waits" }[status as string];
  return [lead ? `${lead}: ${evidence}` : evidence, status === "continue" && nextAction && `next: ${nextAction}`]
    .filter(Boolean)
    .join(" · ");
}

/** One dim row a turn, a line for each automatic prompt, and the cards. */
export function registerTranscript({ pi }: App): void {
  pi.registerEntryRenderer<string>(CARD_ENTRY, ({ data }, _options, theme) => {
    const text = String(data);
    return still((width) => renderCard(text, COLOURS[text.charAt(0)] ?? "warning", width, theme));
  });

  pi.registerMessageRenderer<string>(CUE_TYPE, ({ content, details = "" }, { expanded }, theme) =>
    still((width) => renderRule((!expanded && CUES[details]) || contentText(content), expanded, width, theme)),
  );

  pi.registerToolRenderer((name, next) => {
    if (name !== REPORT_TOOL) return next();
    return {
      renderShell: "self",
      renderCall: (args, theme, { isPartial }) =>
        still((width) => (isPartial ? renderRule(reportText(args ?? {}), false, width, theme) : [])),
      renderResult({ content, details }, { expanded }, theme, { args, isError }) {
        const { answer = "", turn = 0, refusal } = (details ?? {}) as Partial<ReportDetails>;
        const said = contentText(content);
        const recorded = !isError && !/^turn#(?!recorded)/.test(answer);
        const text = recorded
          ? `${turn > 0 ? `turn ${turn} · ` : ""}${reportText(args ?? {})}`
          : `report not recorded · ${said}`;
        const card = REFUSALS[answer] && `✗ ${expanded ? said : (refusal ?? said.split("\n")[0])}`;
        return still((width) => [
          ...renderRule(text, expanded, width, theme),
          ...(card && answer !== "goal#user-decides" ? renderCard(card, "error", width, theme) : []),
        ]);
      },
    };
  });
}
