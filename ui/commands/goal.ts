import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { refusalOf } from "../../machines/admission.ts";
import { DEFAULT_TURNS, NO_GOAL } from "../../machines/goal/context.ts";
import { clip } from "../../machines/rules/format.ts";
import { type GoalOptions, parseGoalOptions } from "../../machines/rules/goal-options.ts";
import type { Unstamped } from "../../machines/world.ts";
import type { App, GoalServices } from "../../persistence/app.ts";
import { onEscape } from "../escape.ts";
import { setExitCode } from "../exit-code.ts";
import { termsText, verdictText } from "../goal/describe.ts";
import { showGoal } from "../goal/view.ts";
import { oneLine } from "../text.ts";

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

const OPTIONS: [usage: string, text: string][] = [
  ['--check "CMD"', 'Must exit 0 before the goal is complete. "verified by npm test" binds one too'],
  ["--turns N", `At most N turns (default ${DEFAULT_TURNS})`],
  ["--tokens 50k", "Uncached input plus output"],
  ["--cost 5", "US dollars"],
  ["--time 1h30m", "Working time"],
  ["--fresh", "Hand off to a fresh session instead of compacting"],
];

const HELP = `/goal <objective>   Work until it is done. @file reads it from a file.
${Object.entries(WORDS)
  .map(([word, text]) => `/goal ${word.padEnd(14)}${text}`)
  .join("\n")}

Options, at the start or the end:
${OPTIONS.map(([usage, text]) => usage.padEnd(20) + text).join("\n")}`;

type Subcommand = (ctx: ExtensionCommandContext, options: GoalOptions) => void | Promise<void>;

export function registerGoalCommand(app: App, goals: GoalServices): void {
  const { workflows, notify } = app;
  const current = () => workflows.world().goal.context;
  const checkOf = ({ check }: GoalOptions) => (check ? ({ command: check, source: "option" } as const) : undefined);

  /** Refuses before any dialog or slow work. */
  function assertAdmitted(event: Unstamped): void {
    const refusal = refusalOf(workflows.world(), event);
    if (refusal) throw new Error(refusal);
  }

  /** Looking at the workspace can take seconds. A stop typed meanwhile is meant for the goal that is about to start. */
  let preparing: AbortController | undefined;

  async function start(ctx: ExtensionCommandContext, options: GoalOptions): Promise<void> {
    const { signal } = workflows.scope();
    assertAdmitted({ type: "goal.start", spec: NO_GOAL });
    // "@cart.ts should follow spec.md" is an objective: in a path with spaces, only the last word has an extension.
    const [, quoted, bare] = /^@(?:["'“‘]([^"”]+)["'”’]|(\S+|[^.\n]+\.(?:md|txt)))$/.exec(options.text) ?? [];
    const path = quoted ?? bare;
    const objective = path ? goals.readObjective(path, ctx) : options.text.replace(/\r\n?/g, "\n");
    const attempt = new AbortController();
    preparing = attempt;
    const release = onEscape(ctx, () => attempt.abort());
    const spec = await goals.prepare({ ...options, objective, check: checkOf(options) }, ctx).finally(() => {
      release();
      if (preparing === attempt) preparing = undefined;
    });
    if (attempt.signal.aborted) throw new Error("The goal was stopped before it started.");

    if (workflows.world().goal.matches("unfinished")) {
      const old = clip(oneLine(current().objective), 200);
      if (!ctx.hasUI)
        throw new Error(`This session has an unfinished goal: ${old}\nUse /goal resume, or /goal clear first.`);
      if (!(await ctx.ui.confirm("Replace the unfinished goal?", old)))
        return notify(ctx, "The current goal was kept.");
    }
    if (signal.aborted) return;
    workflows.request({ type: "goal.start", spec });
    if (workflows.world().goal.hasTag("busy")) progress(ctx, `Goal started. ${termsText(current(), ctx)}`);
  }

  /** Stdout is kept for the outcome. */
  function progress(ctx: ExtensionCommandContext, text: string): void {
    notify(ctx, text, ctx.hasUI ? "info" : "warning");
  }

  /** False if all that there was to stop was a start. */
  function stopWith(event: Unstamped): boolean {
    workflows.scope().job("check");
    preparing?.abort();
    if (preparing && refusalOf(workflows.world(), event)) return false;
    workflows.request(event);
    return true;
  }

  const subcommands: Record<keyof typeof WORDS, Subcommand> = {
    status: (ctx) => showGoal(app, goals, ctx),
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
      await goals.assertCanRun(ctx);
      const check = checkOf(options);
      const bound = check && (await goals.bind({ objective: "", check, unquoted: options.unquoted }, ctx));
      const changes = {
        ...(bound && { check, checkDigest: bound.checkDigest }),
        ...(options.fresh && { fresh: true }),
      };
      send({ ...event, changes });
      if (workflows.world().goal.hasTag("busy")) progress(ctx, `Goal resumed. ${termsText(current(), ctx)}`);
    },

    async edit(ctx) {
      assertAdmitted({ type: "goal.edit", terms: NO_GOAL });
      if (!ctx.hasUI) throw new Error("/goal edit needs an interactive session.");
      const { signal } = workflows.scope();
      const goal = current();
      const objective = (await ctx.ui.editor("Edit the objective", goal.objective))?.trim();
      if (!objective || objective === goal.objective || signal.aborted) return;
      try {
        const kept = goal.check && goal.check.source !== "objective" ? goal.check : undefined;
        const terms = await goals.bind({ objective, check: kept }, ctx);
        // A proof that stays bound is still measured from the goal's start.
        if (terms.file?.path === goal.file?.path) terms.file = goal.file;
        if (terms.check?.command === goal.check?.command) terms.checkDigest = goal.checkDigest;
        if (signal.aborted || current().id !== goal.id) return;
        workflows.request({ type: "goal.edit", terms });
      } catch (error) {
        ctx.ui.setEditorText(`/goal ${objective}`);
        throw error;
      }
      notify(ctx, `Objective changed. ${termsText(current(), ctx)}`);
    },

    async check(ctx) {
      const goal = current();
      if (workflows.world().goal.matches("none")) throw new Error("There is no goal to check.");
      if (!goal.check && !goal.file)
        throw new Error('This goal has no proof. Add one with /goal resume --check "CMD".');
      if (goal.ticket !== null) return notify(ctx, "The proofs are already running.");
      const { job, send, signal } = workflows.scope();
      if (goal.check) progress(ctx, `Running ${goal.check.command}…`);
      const release = onEscape(ctx, () => void job("check"));
      const result = await goals.prove(goal, ctx, job("check")).finally(release);
      if (signal.aborted) return;
      if (!result) return notify(ctx, "Check cancelled.");
      send({ type: "goal.checked", id: goal.id, verdict: result.verdict });
      notify(ctx, verdictText(result.verdict, result.output));
      if (!result.verdict.passed) setExitCode(ctx, 2);
    },
  };

  async function run(args: string, ctx: ExtensionCommandContext): Promise<void> {
    const options = parseGoalOptions(/^(?:--help|-h)$/.test(args) ? "help" : args);
    const hasOptions = Object.keys(options).length > 2 || Object.keys(options.limits).length > 0;
    const word = options.text.toLowerCase().replace(/^stop$/, "pause") || "status";
    if (!Object.hasOwn(subcommands, word)) return start(ctx, options);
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
    async run(args, ctx) {
      const tui = ctx.mode === "tui";
      try {
        await run(args, ctx);
      } catch (error) {
        // A long objective is not lost to a slip in an option.
        if (tui && /\s/.test(args) && !ctx.ui.getEditorText()) ctx.ui.setEditorText(`/goal ${args}`);
        throw error;
      }
    },
  });
}
