import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App, GivenCheck, GoalServices } from "../../effects/api.ts";
import { refusalOf } from "../../machines/admission.ts";
import { nameOf } from "../../machines/goal/checks.ts";
import { ATTACHED_INPUT, DEFAULT_TURNS, NO_GOAL } from "../../machines/goal/context.ts";
import type { GoalChanges } from "../../machines/goal/events.ts";
import { clip } from "../../machines/rules/format.ts";
import { type GoalOptions, parseGoalOptions } from "../../machines/rules/goal-options.ts";
import { isLoneWord, meantSubcommand, namedSubcommand } from "../../machines/rules/subcommands.ts";
import type { Unstamped } from "../../machines/world.ts";
import { confirmDiscard } from "../confirm-discard.ts";
import { onEscape } from "../escape.ts";
import { setExitCode } from "../exit-code.ts";
import { verdictText } from "../goal/outcome.ts";
import { termsText } from "../goal/terms.ts";
import { oneLine } from "../text.ts";
import { HELP_SYNONYMS, loneWord, nearMiss } from "./near-miss.ts";

const WORDS = {
  status: "Show the goal",
  pause: "Pause it, as Esc does",
  resume: `Continue; takes new limits, or adds ${DEFAULT_TURNS} turns at the limit`,
  check: "Run the proofs now",
  edit: "Change the objective",
  done: "Close it yourself, unverified",
  clear: "Remove it",
  help: "Show usage",
};

const SYNONYMS: Record<keyof typeof WORDS, string[]> = {
  status: ["show", "info", "state", "progress", "list", "view"],
  pause: ["stop", "halt", "hold", "hold on", "wait", "suspend", "interrupt", "暂停", "停止"],
  resume: [
    "continue",
    "go",
    "go on",
    "carry on",
    "keep going",
    "proceed",
    "on",
    "start",
    "restart",
    "retry",
    "unpause",
    "继续",
    "再開",
  ],
  check: ["verify"],
  edit: ["change", "update", "modify"],
  done: ["finish", "finished", "complete", "close"],
  clear: [
    "cancel",
    "off",
    "abort",
    "undo",
    "reset",
    "remove",
    "delete",
    "drop",
    "end",
    "quit",
    "exit",
    "kill",
    "取消",
    "キャンセル",
  ],
  help: HELP_SYNONYMS,
};

const OPTIONS: [usage: string, text: string][] = [
  ['--check "CMD"', "Must exit 0. Repeat it for more; test commands in the objective count too"],
  ["--turns N", `At most N turns (default ${DEFAULT_TURNS})`],
  ["--tokens 50k", "Uncached input plus output"],
  ["--cost 5", "US dollars"],
  ["--time 1h30m", "Working time"],
  ["--review", "Have the work reviewed even if the checks prove it"],
  ["--no-review", "Never review; what was due a review ends unverified"],
  ["--tests-may-change", "Let the model delete or skip tests; a review follows"],
  ["--fresh", "Hand off to a fresh session instead of compacting"],
];

const HELP = `/goal <objective>   Work until it is done. @file reads it from a file.
${Object.entries(WORDS)
  .map(([word, text]) => `/goal ${word.padEnd(14)}${text}`)
  .join("\n")}

Options, at the start or the end:
${OPTIONS.map(([usage, text]) => usage.padEnd(20) + text).join("\n")}`;

type Subcommand = (ctx: ExtensionCommandContext, options: GoalOptions) => void | Promise<void>;

function givenChecks({ checks = [] }: GoalOptions): GivenCheck[] {
  return checks.map((check) => ({ ...check, source: "option" }));
}

/** Throws unless `text` is plainly work to pay for. With options or attached input, one word is enough. */
function assertIsObjective(text: string, hasOptions: boolean): void {
  const meant = meantSubcommand(text, SYNONYMS);
  // Only resume takes options, so "clean --turns 3" is no slip for "clear".
  if (meant && (!hasOptions || meant === "resume" || namedSubcommand(text, SYNONYMS)))
    throw nearMiss("goal", meant, "an objective");
  if (!hasOptions && isLoneWord(text)) throw loneWord("goal", text, "an objective");
}

export function registerGoalCommand(app: App, { goals }: { goals: GoalServices }): void {
  const { workflows, notify } = app;
  const current = () => workflows.world().goal.context;

  /** Refuses before any dialog or slow work. */
  function assertAdmitted(event: Unstamped): void {
    const refusal = refusalOf(workflows.world(), event);
    if (refusal) throw new Error(refusal);
  }

  /** Binding can wait for the guard's dialog. A stop typed meanwhile is meant for the goal that is about to start. */
  let binding: AbortController | undefined;

  async function start(ctx: ExtensionCommandContext, options: GoalOptions, attached?: string): Promise<void> {
    const { signal } = workflows.scope();
    assertAdmitted({ type: "goal.start", spec: NO_GOAL });
    const attempt = new AbortController();
    binding = attempt;
    const release = onEscape(ctx, () => attempt.abort());
    const spec = await goals
      .specify({ ...options, objective: options.text, attached, checks: givenChecks(options) }, ctx)
      .finally(() => {
        release();
        if (binding === attempt) binding = undefined;
      });
    if (attempt.signal.aborted) throw new Error("The goal was stopped before it started.");

    if (workflows.world().goal.matches("unfinished")) {
      const old = clip(oneLine(current().objective), 200);
      if (!ctx.hasUI)
        throw new Error(`This session has an unfinished goal: ${old}\nUse /goal resume, or /goal clear first.`);
      if (!(await confirmDiscard(ctx, "Replace the unfinished goal?", old)))
        return notify(ctx, "The current goal was kept.");
    }
    if (signal.aborted) return;
    workflows.request({ type: "goal.start", spec });
    // The start notice follows once the checks have run. The TUI shows this wait above the editor.
    if (ctx.mode !== "tui" && workflows.world().goal.hasTag("busy")) showRunning(ctx);
  }

  /** Stdout is kept for the outcome. */
  function progress(ctx: ExtensionCommandContext, text: string): void {
    notify(ctx, text, ctx.hasUI ? "info" : "warning");
  }

  function showRunning(ctx: ExtensionCommandContext): void {
    const commands = current().checks.map(({ command }) => nameOf(command));
    if (commands.length > 0) progress(ctx, `Running ${commands.join(", ")}…`);
  }

  /** False if all that there was to stop was a start. */
  function stopWith(event: Unstamped): boolean {
    workflows.scope().job("check");
    binding?.abort();
    if (binding && refusalOf(workflows.world(), event)) return false;
    workflows.request(event);
    return true;
  }

  const subcommands: Record<keyof typeof WORDS, Subcommand> = {
    status: async (ctx) => (await import("../goal/view.ts")).showGoal(app, goals, ctx),
    help: (ctx) => notify(ctx, HELP),
    done: () => void stopWith({ type: "goal.close" }),

    pause(ctx) {
      const before = workflows.world().goal;
      if (stopWith({ type: "goal.pause" }) && workflows.world().goal === before)
        notify(ctx, "The goal is not running.");
    },

    clear(ctx) {
      if (stopWith({ type: "goal.clear" })) notify(ctx, "Goal cleared.");
    },

    async resume(ctx, options) {
      const event = { type: "goal.resume", limits: options.limits } as const;
      assertAdmitted(event);
      const { send } = workflows.scope();
      const { review, fresh, testsMayChange } = options;
      await goals.assertCanRun(review ?? current().review, ctx);
      const changes: GoalChanges = {
        ...(review && { review }),
        ...(fresh && { fresh }),
        ...(testsMayChange && { testsMayChange }),
      };
      if (options.checks) {
        changes.checks = (await goals.bind({ objective: "", checks: givenChecks(options) }, ctx)).checks;
      }
      send({ ...event, changes });
      // A check that has yet to run brings a card of its own, with the result.
      const cardFollows = current().checks.some(({ before }) => !before);
      if (workflows.world().goal.matches({ unfinished: "active" }) && !cardFollows)
        progress(ctx, termsText("Goal resumed", current(), ctx));
    },

    async edit(ctx) {
      assertAdmitted({ type: "goal.edit", terms: NO_GOAL });
      if (!ctx.hasUI) throw new Error("/goal edit needs an interactive session.");
      const { signal } = workflows.scope();
      const goal = current();
      const objective = (await ctx.ui.editor("Edit the objective", goal.objective))?.trim();
      if (!objective || objective === goal.objective || signal.aborted) return;
      try {
        const given = goal.checks.filter(({ source }) => source === "option" || source === "plan");
        const attached = goal.documents.find(({ path }) => path === ATTACHED_INPUT)?.content;
        const terms = await goals.bind({ objective, attached, checks: given }, ctx);
        if (signal.aborted || current().id !== goal.id) return;
        workflows.request({ type: "goal.edit", terms });
      } catch (error) {
        ctx.ui.setEditorText(`/goal ${objective}`);
        throw error;
      }
      notify(ctx, termsText("Objective changed", current(), ctx));
    },

    async check(ctx) {
      const goal = current();
      if (workflows.world().goal.matches("none")) throw new Error("There is no goal to check.");
      if (goal.checks.length === 0 && !goal.file)
        throw new Error('This goal has no proof. Add one with /goal resume --check "CMD".');
      if (workflows.world().goal.hasTag("checking") || workflows.world().goal.hasTag("reviewing"))
        return notify(ctx, "The proofs are already running.");
      const { job, send, signal } = workflows.scope();
      showRunning(ctx);
      const release = onEscape(ctx, () => void job("check"));
      const found = await goals.examine(goal, ctx.cwd, job("check")).finally(release);
      if (signal.aborted) return;
      if (found) send({ type: "goal.checked", id: goal.id, ...found });
      // The chart drops a result for checks that have been replaced meanwhile.
      if (!found || current().verdict?.at !== found.verdict.at) return notify(ctx, "Check cancelled.");
      notify(ctx, verdictText(current()));
      if (!found.verdict.passed) setExitCode(ctx, 2);
    },
  };

  async function run(args: string, ctx: ExtensionCommandContext, attached?: string): Promise<void> {
    const options = parseGoalOptions(/^(?:--help|-h)$/.test(args) ? "help" : args);
    const hasOptions = Object.keys(options).length > 2 || Object.keys(options.limits).length > 0;
    const word = options.text.toLowerCase().replace(/^stop$/, "pause") || "status";
    if (!Object.hasOwn(subcommands, word)) {
      assertIsObjective(options.text, hasOptions || Boolean(attached));
      return start(ctx, options, attached);
    }
    if (attached && !options.text) throw new Error("Say what to do with the input, as in /goal Fix these failures.");
    if (attached) notify(ctx, `/goal ${word} does not use piped input or an @file.`, "warning");
    if (hasOptions && word !== "resume")
      throw new Error(
        options.text
          ? `/goal ${options.text} takes no options.`
          : "Give an objective too, or use /goal resume to change the limits.",
      );
    return subcommands[word as keyof typeof WORDS](ctx, options);
  }

  app.command("goal", {
    description: "Work on an objective until it is verified",
    words: { ...WORDS, ...Object.fromEntries(OPTIONS.map(([usage, text]) => [usage.split(" ")[0], text])) },
    takesAttached: true,
    async run(args, ctx, attached) {
      const tui = ctx.mode === "tui";
      try {
        await run(args, ctx, attached);
      } catch (error) {
        // A long objective is not lost to a slip in an option.
        if (tui && /\s/.test(args) && !ctx.ui.getEditorText()) ctx.ui.setEditorText(`/goal ${args}`);
        throw error;
      }
    },
  });
}
