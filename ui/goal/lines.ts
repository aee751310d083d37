import type { ThemeColor } from "@earendil-works/pi-coding-agent";
import { isFailure } from "../../machines/goal/checks.ts";
import { DEFAULT_TURNS, type Goal } from "../../machines/goal/context.ts";
import { weakeningsOf } from "../../machines/goal/judgement.ts";
import { type GoalStatus, goalReasonOf, turnText } from "../../machines/goal/status.ts";
import { clip, formatClock, formatCost, formatDuration, plural } from "../../machines/rules/format.ts";
import { statusOf } from "../../machines/status.ts";
import type { World } from "../../machines/world.ts";
import type { WorkLine } from "../components/work-line.ts";

/** A glyph and a word for the goal's state, with its colour. */
export function lookOf({ state, verified, reviewed }: GoalStatus, { stop }: Goal): [ThemeColor, string] {
  if (verified || reviewed) return ["success", verified ? "✓ Verified" : "✓ Reviewed"];
  if (state === "complete") return ["muted", stop?.cause === "unreviewed" ? "○ Unverified" : "○ Not checked"];
  if (stop?.cause.endsWith("-limit")) return ["warning", "■ Stopped"];
  const looks: Record<typeof state, [ThemeColor, string]> = {
    running: ["accent", "▶ Goal"],
    waiting: ["muted", "◌ Waiting"],
    "needs-you": ["warning", "? Needs you"],
    paused: ["warning", "‖ Paused"],
    blocked: ["error", "■ Blocked"],
    "handed-off": ["muted", "→ Handed off"],
  };
  return looks[state];
}

type Facts = NonNullable<WorkLine["facts"]>;

function countdown(until: number, now: number, escapeDoes: "pause" | "stop"): Facts {
  return [
    [`${formatDuration(until - now)} left`, 5],
    [`esc to ${escapeDoes}`, 4],
  ];
}

/** The proof that says most: one that fails, or else the first. */
export function telling({ checks, file, verdict }: Goal): WorkLine["check"] {
  const check = checks.find(({ now }) => isFailure(now)) ?? checks[0];
  if (check && !isFailure(check.now) && weakeningsOf({ verdict, checks }).length > 0)
    return { command: check.command, weakened: true };
  if (check) return { command: check.command, passed: check.now ? !isFailure(check.now) : undefined };
  return file ? { command: file.path, passed: verdict?.passed } : undefined;
}

/** What the extension itself is doing for the goal. */
function activityOf({ goal }: World): string | undefined {
  const commands = goal.context.checks.map(({ command }) => command).join(", ") || "the files";
  if (goal.hasTag("reviewing")) return "a reviewer is reading the work";
  if (goal.hasTag("preparing")) return `before the first request, checking: ${commands}`;
  return goal.hasTag("checking") ? `checking: ${commands}` : undefined;
}

export function goalLineOf(world: World, now: number): WorkLine | null {
  const status = statusOf(world).goal;
  if (!status) return null;
  const goal = world.goal.context;
  const { used, plan, stop, wait, last } = goal;
  const [colour, state] = lookOf(status, goal);
  const line = {
    colour,
    state,
    // "Paused" says all there is to say about /goal pause.
    subject: clip(stop?.cause === "user" ? goal.objective : (goalReasonOf(goal) ?? ""), 300),
    check: telling(goal),
  };
  const turn: Facts = [[turnText(world), 4]];
  const cost: Facts = used.cost > 0 ? [[formatCost(used.cost), 2]] : [];
  const since: Facts = stop ? [[formatClock(stop.at), 1]] : [];

  switch (status.state) {
    case "running": {
      const working =
        used.ms + (world.goal.hasTag("in-turn") && !world.goal.hasTag("preparing") ? now - goal.since : 0);
      const step: Facts = plan?.steps.length ? [[`step ${Math.max(1, goal.step)}/${plan.steps.length}`, 3]] : [];
      const next = last?.nextAction ? `next: ${clip(last.nextAction, 300)}` : plan?.steps[Math.max(0, goal.step - 1)];
      return {
        ...line,
        subject: clip(goal.objective, 300),
        facts: [...step, ...turn, [formatDuration(working), 1], ...cost],
        below: activityOf(world) ?? next,
      };
    }
    case "waiting":
      return { ...line, facts: countdown(wait?.until ?? now, now, "pause") };
    case "needs-you":
      return { ...line, facts: [...since, [stop ? "reply to continue" : "answer below", 4]] };
    case "complete":
      return { ...line, check: undefined, facts: [...since, [plural(used.turns, "turn"), 3], ...cost, ["/goal", 4]] };
    case "handed-off":
      return { colour, state, subject: clip(goal.objective, 300), facts: [["/resume", 4]] };
    default:
      return {
        ...line,
        below: activityOf(world),
        facts:
          stop?.cause === "turn-limit"
            ? [[`/goal resume adds ${DEFAULT_TURNS}`, 5]]
            : [...since, ...turn, ["/goal resume", 5]],
      };
  }
}

/** Work that Pi's own spinner does not explain. */
export function backgroundLineOf({ compaction, handoff, burst }: World, now: number): WorkLine | null {
  if (compaction.matches("summarizing"))
    return {
      colour: "accent",
      state: "◌ Compacting",
      subject: "summarising the earlier context",
      facts: [["esc to stop", 1]],
    };
  if (handoff.matches("underWay") && !handoff.matches({ underWay: { moving: "reviewing" } })) {
    const subject = handoff.hasTag("wants-turn") ? "waiting for the run to end" : "writing the summary";
    return { colour: "accent", state: "◌ Handing off", subject, facts: [["esc to stay", 1]] };
  }
  if (!burst.matches("on")) return null;
  const { nudges, limits, wait } = burst.context;
  if (wait?.until)
    return { colour: "muted", state: "◌ Waiting", subject: wait.why, facts: countdown(wait.until, now, "stop") };
  return {
    colour: "accent",
    state: "▶ Go on",
    facts: [
      [`nudge ${nudges}/${limits.turns}`, 2],
      ["esc to stop", 1],
    ],
  };
}
