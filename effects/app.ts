import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { SettingsStore } from "../persistence/settings/store.ts";
import type { App, Frontend, StatusSection } from "./api.ts";
import { createBriefing } from "./briefing.ts";
import type { Feature } from "./feature.ts";
import { createGoalServices } from "./goal/services.ts";
import { createGuard } from "./guard/vet.ts";
import { createAfterSettling } from "./pi/after-settling.ts";
import { createKeepAlive } from "./pi/keep-alive.ts";
import { createPiEditor } from "./pi/private-editor.ts";
import { createRegistry } from "./pi/registry.ts";
import { createRunEndListeners } from "./pi/run-end-listeners.ts";
import { listenToRuns } from "./pi/runs.ts";
import { listenToSession } from "./pi/session.ts";
import { createSessionServices } from "./pi/session-services.ts";
import { hideStaleAnswer } from "./pi/stale-answer.ts";
import { createStartGate } from "./pi/start-gate.ts";
import { listenToTools } from "./pi/tool-calls.ts";
import { type AllHandlers, Runner } from "./runner.ts";

/** Builds what every feature stands on, and adds the features. Pi calls handlers in the order in which they are added. */
export function startApp(pi: ExtensionAPI, frontend: Frontend, addFeatures: Feature<AllHandlers>): void {
  const settings = new SettingsStore(getAgentDir());
  const runner = new Runner(pi);
  const startGate = createStartGate(pi);
  listenToSession(pi, runner, settings);

  const { wrapRuns, ...registry } = createRegistry(pi, frontend);
  const runEnds = createRunEndListeners();
  const statusSections: StatusSection[] = [];
  const app: App = {
    pi,
    settings,
    workflows: runner,
    session: createSessionServices({ pi, workflows: runner, onRunEnd: runEnds.add }),
    onRunEnd: runEnds.add,
    notify: frontend.notify,
    onEscape: frontend.onEscape,
    piEditor: createPiEditor(),
    statusSection: (section) => void statusSections.push(section),
    ...registry,
  };

  const afterSettling = createAfterSettling(app);
  const keepAlive = createKeepAlive(runner, afterSettling);
  const hideStale = hideStaleAnswer(pi, frontend.setExitCode);
  wrapRuns((run, ctx) => {
    hideStale(ctx);
    return startGate.after(ctx, () => keepAlive.around(run, ctx));
  });
  const runs = listenToRuns(app, runEnds);
  listenToTools(app, keepAlive.commandIsOpen);

  const briefing = createBriefing(app);
  const guard = createGuard(app);
  const goals = createGoalServices(app, guard);
  runner.handlers = addFeatures(app, { briefing, guard, goals, runs, afterSettling, statusSections });

  startGate.openOnStart();
  // Last, because it may not return for as long as a goal waits.
  app.onRunEnd(keepAlive.afterRun);
}
