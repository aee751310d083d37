import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerAccounts } from "./effects/accounts/index.ts";
import { startApp } from "./effects/app.ts";
import { asideEffects } from "./effects/aside/index.ts";
import { goOnEffects } from "./effects/burst/index.ts";
import { compactionEffects } from "./effects/compaction/index.ts";
import { registerComputer } from "./effects/computer/index.ts";
import { cacheWarmingEffects } from "./effects/costs/cache-warming.ts";
import { fastModeEffects } from "./effects/costs/fast-mode.ts";
import { hideSkills } from "./effects/disabled.ts";
import { allOf, withServices } from "./effects/feature.ts";
import { goalEffects } from "./effects/goal/index.ts";
import { registerGuard } from "./effects/guard/index.ts";
import { registerGuidance } from "./effects/guidance/index.ts";
import { handoffEffects } from "./effects/handoff/index.ts";
import { registerHooks } from "./effects/hooks/index.ts";
import { registerCommandTimeout } from "./effects/loop/command-timeout.ts";
import { registerReportTool } from "./effects/loop/report-tool.ts";
import { turnHandlers } from "./effects/loop/turns.ts";
import { registerPlanFlag } from "./effects/plan/flag.ts";
import { planEffects } from "./effects/plan/index.ts";
import { semanticEffects } from "./effects/semantic/index.ts";
import { terminalEffects } from "./effects/terminal/index.ts";
import { isSet } from "./persistence/settings/fields.ts";
import { asideScreens } from "./ui/aside/index.ts";
import { registerAutoCompactCommand } from "./ui/commands/auto-compact.ts";
import { registerCacheWarming } from "./ui/commands/cache-warming.ts";
import { registerCodexFast } from "./ui/commands/codex-fast.ts";
import { registerGoOnCommands } from "./ui/commands/go-on.ts";
import { registerGoalCommand } from "./ui/commands/goal.ts";
import { registerHandoffCommand } from "./ui/commands/handoff.ts";
import { registerNotification } from "./ui/commands/notification.ts";
import { registerSessionCommands } from "./ui/commands/session.ts";
import { registerStatecraftCommand } from "./ui/commands/statecraft.ts";
import { registerStatusCommand } from "./ui/commands/status.ts";
import { registerComposer } from "./ui/composer/index.ts";
import { frontend } from "./ui/frontend.ts";
import { goalScreens } from "./ui/goal/index.ts";
import { handoffScreens } from "./ui/handoff/index.ts";
import { registerInspector } from "./ui/inspector/index.ts";
import { planScreens } from "./ui/plan/index.ts";
import { registerQuestion } from "./ui/question/index.ts";
import { semanticScreens } from "./ui/semantic/index.ts";
import { reportStartupProblems } from "./ui/startup.ts";
import { registerTerminal } from "./ui/terminal/index.ts";

/** One line for each feature. Pi calls handlers in the order in which they were added, so the order here matters. */
export const features = [
  reportStartupProblems,
  // What goals and bursts share.
  allOf(turnHandlers, registerReportTool, goalScreens),
  // The modes come before the guard and hooks, so that a call which a mode refuses neither asks nor runs anything.
  withServices(planEffects, planScreens, registerPlanFlag),
  withServices(semanticEffects, semanticScreens),
  withServices(asideEffects, asideScreens),
  registerGuard,
  allOf(goalEffects, registerGoalCommand),
  withServices(goOnEffects, registerGoOnCommands),
  allOf(handoffEffects, handoffScreens, registerHandoffCommand),
  allOf(compactionEffects, registerAutoCompactCommand),
  registerStatusCommand,
  registerStatecraftCommand,
  registerInspector,
  registerHooks,
  // After the guard and hooks, whose dialogs stop a goal's clock.
  registerCommandTimeout,
  registerGuidance,
  registerQuestion,
  withServices(terminalEffects, registerTerminal),
  registerNotification,
  withServices(fastModeEffects, registerCodexFast),
  registerSessionCommands,
  withServices(cacheWarmingEffects, registerCacheWarming),
  registerComposer,
  registerAccounts,
  registerComputer,
] as const;

export function statecraft(pi: ExtensionAPI): void {
  if (isSet(process.env.PI_STATECRAFT_DISABLE)) hideSkills(pi);
  else startApp(pi, frontend, allOf(...features));
}
