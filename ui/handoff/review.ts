import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { getMarkdownTheme } from "@earendil-works/pi-coding-agent";
import { Markdown, matchesKey } from "@earendil-works/pi-tui";
import type { Scope } from "../../effects/api.ts";
import { formatCost, formatTokens, plural } from "../../machines/rules/format.ts";
import type { World } from "../../machines/world.ts";
import { type Fact, renderFacts } from "../components/facts.ts";
import { memo } from "../components/memo.ts";
import type { Hint, Panel } from "../components/panel.ts";
import { telling } from "../goal/lines.ts";
import { isKey, keyFor, showPanel } from "../show-panel.ts";
import { plain } from "../text.ts";

type Choice = "go" | "paused" | "edit";

const wasRunning = ({ goal }: World): boolean => goal.matches({ unfinished: "suspended" });

function carried({ goal, plan }: World): Fact[] {
  if (!goal.matches("unfinished")) return plan.hasTag("planning") ? [["Carried exactly", "plan mode"]] : [];
  const { plan: steps, step, notes, used, limits } = goal.context;
  const check = telling(goal.context);
  const mark = check?.passed === undefined ? "" : check.passed ? "✓ " : "✗ ";
  const others = goal.context.checks.length - 1;
  const things = [
    "goal",
    check && `check (${mark}${check.command}${others > 0 ? ` and ${others} more` : ""})`,
    steps && `plan (${Math.max(1, step)}/${steps.steps.length})`,
    notes.length > 0 && `your ${plural(notes.length, "note")}`,
    plan.hasTag("planning") && "plan mode",
  ];
  const money = limits.cost === null ? "" : ` and ${formatCost(Math.max(0, limits.cost - used.cost))}`;
  return [
    [
      "Carried exactly",
      `${things.filter(Boolean).join(" · ")}\n${plural(Math.max(0, limits.turns - used.turns), "turn")}${money} left`,
    ],
  ];
}

export function reviewPanel(world: World, document: string, tokens: number | null, width: number, theme: Theme): Panel {
  const enter = keyFor("tui.select.confirm");
  const go: Hint[] = wasRunning(world)
    ? [
        [enter, "go and continue"],
        ["p", "go paused"],
      ]
    : [[enter, "go"]];
  const facts = renderFacts(carried(world), width, theme);
  const stays = `This session stays in /resume${world.goal.matches("unfinished") ? ', with its goal marked "handed off"' : ""}.`;
  return {
    title: "Hand off to a fresh session",
    note: `${tokens ? `${formatTokens(tokens)} → ` : ""}about ${formatTokens(document.length / 4)} tokens`,
    body: [
      ...facts,
      ...(facts.length > 0 ? [""] : []),
      ...new Markdown(plain(document), 0, 0, getMarkdownTheme()).render(width),
    ],
    pinned: [theme.fg("dim", stays)],
    hints: [...go, ["e", "edit summary"], [keyFor("tui.select.cancel"), "stay"]],
    scrollKeys: "↑↓",
  };
}

function choose(
  ctx: ExtensionContext,
  world: World,
  document: string,
  signal: AbortSignal,
): Promise<Choice | undefined> {
  const tokens = ctx.getContextUsage()?.tokens ?? null;
  return showPanel<Choice>(
    ctx,
    ({ theme, close }) => ({
      panel: memo((width: number) => reviewPanel(world, document, tokens, width, theme)),
      handleInput(data) {
        if (isKey(data, "tui.select.confirm")) close("go");
        else if (isKey(data, "tui.select.cancel")) close();
        else if (matchesKey(data, "p") && wasRunning(world)) close("paused");
        else if (matchesKey(data, "e")) close("edit");
        else return false;
        return true;
      },
    }),
    { signal, blocked: { kind: "permission", message: "Hand off to a fresh session?" } },
  );
}

export async function review(
  { ctx, world, send }: Scope,
  job: string,
  draft: string,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return;
  let document = draft;
  let choice = await choose(ctx, world(), document, signal);
  while (choice === "edit") {
    document = (await ctx.ui.editor("Edit the handoff summary", document))?.trim() || document;
    choice = signal.aborted ? undefined : await choose(ctx, world(), document, signal);
  }
  if (signal.aborted) return;
  send(
    choice
      ? { type: "handoff.approved", job, document, paused: choice === "paused" }
      : { type: "handoff.cancelled", document },
  );
}
