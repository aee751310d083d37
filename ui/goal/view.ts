import type { ExtensionCommandContext, Theme } from "@earendil-works/pi-coding-agent";
import { matchesKey, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { App, GoalServices } from "../../effects/api.ts";
import type { Changes } from "../../machines/goal/checks.ts";
import { formatClock, formatDuration } from "../../machines/rules/format.ts";
import { statusOf } from "../../machines/status.ts";
import type { World } from "../../machines/world.ts";
import { type Fact, renderFacts } from "../components/facts.ts";
import { memo } from "../components/memo.ts";
import type { Hint, Panel } from "../components/panel.ts";
import { confirmDiscard } from "../confirm-discard.ts";
import { isKey, keyFor, showPanel } from "../show-panel.ts";
import { plain } from "../text.ts";
import { factsOf, recentReports } from "./facts.ts";
import { lookOf } from "./lines.ts";

const OBJECTIVE_LINES = 3;

type Action = [key: "enter" | "p" | "a" | "v" | "e" | "h" | "x", label: string, command: string];

export interface GoalView {
  world: World;
  changes: Changes | null;
  reports: Fact[];
  wholeObjective: boolean;
}

function actionsOf(world: World): Action[] {
  const { goal } = world;
  const check: Action[] =
    goal.context.checks.length > 0 || goal.context.file ? [["v", "check now", "/goal check"]] : [];
  const clear: Action = ["x", "clear", "/goal clear"];
  if (!goal.matches("unfinished")) return [...check, clear];
  const asking: Action | false = goal.matches({ unfinished: "asking" }) && ["enter", "answer", ""];
  const first: Action =
    asking ||
    (goal.matches({ unfinished: "active" }) ? ["p", "pause", "/goal pause"] : ["enter", "resume", "/goal resume"]);
  if (goal.context.stop?.cause === "weakened")
    return [["enter", "reply", ""], ["a", "allow it", "/goal resume --tests-may-change"], ...check, clear];
  return [first, ...check, ["e", "edit", "/goal edit"], ["h", "handoff", "/handoff"], clear];
}

function diffLines(diff: string, width: number, theme: Theme): string[] {
  const colours = { "+": "toolDiffAdded", "-": "toolDiffRemoved" } as const;
  return `\n${plain(diff)}`.split("\n").flatMap((line) => {
    const colour = colours[line[0] as keyof typeof colours] ?? "toolDiffContext";
    return wrapTextWithAnsi(line, width).map((part) => theme.fg(colour, part));
  });
}

export function goalPanel({ world, changes, reports, wholeObjective }: GoalView, width: number, theme: Theme): Panel {
  const goal = world.goal.context;
  const status = statusOf(world).goal;
  const objective = wrapTextWithAnsi(plain(goal.objective), width);
  const hidden = wholeObjective ? 0 : objective.length - OBJECTIVE_LINES;
  const look = status ? lookOf(status, goal)[1].replace("Goal", "Running") : "";
  return {
    title: `${look} · Goal`,
    note: goal.stop ? `since ${formatClock(goal.stop.at)} (${formatDuration(Date.now() - goal.stop.at)})` : "",
    body: [
      ...(hidden > 1
        ? [...objective.slice(0, OBJECTIVE_LINES), theme.fg("dim", `+${hidden} lines (o to open)`)]
        : objective),
      "",
      ...renderFacts(factsOf(goal, changes), width, theme),
      ...(goal.stop?.cause === "weakened" ? diffLines(goal.verdict?.diff ?? "", width, theme) : []),
      ...(reports.length > 0
        ? ["", theme.fg("dim", "Since you last typed"), ...renderFacts(reports, width, theme)]
        : []),
    ],
    hints: [
      ...actionsOf(world).map(([key, label]): Hint => [key === "enter" ? keyFor("tui.select.confirm") : key, label]),
      [keyFor("tui.select.cancel"), "close"],
    ],
    scrollKeys: "↑↓",
  };
}

export async function showGoal(app: App, goals: GoalServices, ctx: ExtensionCommandContext): Promise<void> {
  const { workflows, notify } = app;
  const { world, signal } = workflows.scope();
  if (world().goal.matches("none"))
    return notify(ctx, workflows.damage() ?? "There is no goal. Start one with /goal <objective>.");
  const { context, value } = world().goal;
  const changes =
    value === "complete" && context.verdict?.passed
      ? context.verdict.changes
      : await goals.changes(context, ctx.cwd, signal);
  if (signal.aborted) return;
  if (ctx.mode !== "tui") {
    const facts = factsOf(context, changes).map(([label, text]) => `${label}: ${text}`);
    return notify(ctx, [`Goal (${workflows.status().goal?.state}): ${context.objective}`, ...facts].join("\n"));
  }

  const command = await showPanel<string>(
    ctx,
    ({ tui, theme, close }) => {
      let wholeObjective = false;
      const layOut = memo((world: World, wholeObjective: boolean, width: number) =>
        goalPanel({ world, changes, reports: recentReports(ctx), wholeObjective }, width, theme),
      );
      return {
        dispose: workflows.subscribe(() => tui.requestRender()),
        panel: (width) => layOut(world(), wholeObjective, width),
        handleInput(data) {
          const action = actionsOf(world()).find(([key]) =>
            key === "enter" ? isKey(data, "tui.select.confirm") : matchesKey(data, key),
          );
          if (action || isKey(data, "tui.select.cancel")) close(action?.[2]);
          else if (matchesKey(data, "o")) wholeObjective = !wholeObjective;
          else return false;
          return true;
        },
      };
    },
    { signal },
  );
  if (
    command === "/goal clear" &&
    !(await confirmDiscard(ctx, "Clear the goal?", "Its counters and notes go with it."))
  )
    return;
  if (command && !signal.aborted) app.invoke(command);
}
