import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { registerAccounts } from "./effects/accounts/index.ts";
import type { App, StatusSection } from "./effects/api.ts";
import { asideEffects } from "./effects/aside/index.ts";
import { createBriefing } from "./effects/briefing.ts";
import { goOnEffects } from "./effects/burst/index.ts";
import { compactionEffects } from "./effects/compaction/index.ts";
import { registerComputer } from "./effects/computer/index.ts";
import { hideSkills } from "./effects/disabled.ts";
import { goalEffects } from "./effects/goal/index.ts";
import { createGoalServices } from "./effects/goal/services.ts";
import { registerGuard } from "./effects/guard/index.ts";
import { registerGuidance } from "./effects/guidance/index.ts";
import { handoffEffects } from "./effects/handoff/index.ts";
import { registerHooks } from "./effects/hooks/index.ts";
import { registerCommandTimeout } from "./effects/loop/command-timeout.ts";
import { createReportTool } from "./effects/loop/report-tool.ts";
import { turnHandlers } from "./effects/loop/turns.ts";
import { createAfterSettling } from "./effects/pi/after-settling.ts";
import { createKeepAlive } from "./effects/pi/keep-alive.ts";
import { createPiEditor } from "./effects/pi/private-editor.ts";
import { listenToRuns } from "./effects/pi/runs.ts";
import { listenToSession } from "./effects/pi/session.ts";
import { hideStaleAnswer } from "./effects/pi/stale-answer.ts";
import { createStartGate } from "./effects/pi/start-gate.ts";
import { listenToTools } from "./effects/pi/tool-calls.ts";
import { planEffects } from "./effects/plan/index.ts";
import { Runner } from "./effects/runner.ts";
import { semanticEffects } from "./effects/semantic/index.ts";
import { isSet } from "./persistence/settings/fields.ts";
import { SettingsStore } from "./persistence/settings/store.ts";
import { asideScreens } from "./ui/aside/index.ts";
import { registerAutoCompactCommand } from "./ui/commands/auto-compact.ts";
import { registerGoOnCommands } from "./ui/commands/go-on.ts";
import { registerGoalCommand } from "./ui/commands/goal.ts";
import { registerHandoffCommand } from "./ui/commands/handoff.ts";
import { createRegistry } from "./ui/commands/registry.ts";
import { registerStatecraftCommand } from "./ui/commands/statecraft.ts";
import { registerStatusCommand } from "./ui/commands/status.ts";
import { registerComposer } from "./ui/composer/index.ts";
import { onEscape } from "./ui/escape.ts";
import { setExitCode } from "./ui/exit-code.ts";
import { goalScreens } from "./ui/goal/index.ts";
import { handoffScreens } from "./ui/handoff/index.ts";
import { registerInspector } from "./ui/inspector/index.ts";
import { notify } from "./ui/notify.ts";
import { planScreens } from "./ui/plan/index.ts";
import { registerQuestion } from "./ui/question/index.ts";
import { semanticScreens } from "./ui/semantic/index.ts";
import { reportStartupProblems } from "./ui/startup.ts";
import { registerTerminal } from "./ui/terminal/index.ts";

/** Pi calls handlers in the order in which they were added, so the order here matters. */
export function statecraft(pi: ExtensionAPI): void {
  if (isSet(process.env.PI_STATECRAFT_DISABLE)) {
    hideSkills(pi);
    return;
  }
  const settings = new SettingsStore(getAgentDir());
  const runner = new Runner(pi);
  const sections: StatusSection[] = [];
  const startGate = createStartGate(pi);
  listenToSession(pi, runner, settings);
  const hideStale = hideStaleAnswer(pi, setExitCode);
  const app: App = {
    pi,
    settings,
    notify,
    onEscape,
    piEditor: createPiEditor(),
    workflows: runner,
    statusSection: (section) => void sections.push(section),
    ...createRegistry(pi, (run, ctx) => {
      hideStale(ctx);
      return startGate.after(ctx, () => keepAlive.around(run, ctx));
    }),
  };
  reportStartupProblems(app);

  const runs = listenToRuns(app);
  listenToTools(app, () => keepAlive.commandIsOpen());
  const afterSettling = createAfterSettling(app);
  const briefing = createBriefing(app);
  // The modes' gates come before the guard and hooks, so that a refused call neither asks nor runs anything.
  const guard = { vetCommand: (...args: Parameters<typeof shellGuard.vetCommand>) => shellGuard.vetCommand(...args) };
  const goals = createGoalServices(app, guard);
  const plan = planEffects(app, { briefing, goals });
  const semantic = semanticEffects(app, { briefing, guard });
  const aside = asideEffects(app);
  const shellGuard = registerGuard(app);
  runner.handlers = {
    ...turnHandlers(app, runs, afterSettling),
    ...createReportTool(app),
    ...goalEffects(app, briefing),
    ...compactionEffects(app, runs, briefing),
    ...handoffEffects(app),
    ...plan.handlers,
    ...semantic.handlers,
    ...aside.handlers,
    ...goalScreens(app),
    ...handoffScreens(),
    ...planScreens(app, plan.services),
    ...semanticScreens(app, semantic.services),
    ...asideScreens(app, aside.services),
  };

  registerGoalCommand(app, goals);
  registerGoOnCommands(app, goOnEffects(app, briefing).nudge);
  registerHandoffCommand(app);
  registerAutoCompactCommand(app);
  registerStatusCommand(app, sections);
  registerStatecraftCommand(app);
  registerInspector(app);
  registerHooks(app);
  // After the guard and hooks, whose dialogs stop a goal's clock.
  registerCommandTimeout(app);
  registerGuidance(app);
  registerQuestion(app);
  registerTerminal(app);
  registerComposer(app);
  registerAccounts(app);
  registerComputer(app);
  startGate.openOnStart();
  // Last, because it may hold `agent_settled` open for as long as a goal waits.
  const keepAlive = createKeepAlive(pi, runner, afterSettling);
}
