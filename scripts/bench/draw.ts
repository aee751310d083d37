import { setTimeout as sleep } from "node:timers/promises";
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import {
  createAgentSessionFromServices,
  createAgentSessionServices,
  type ExtensionUIContext,
  FooterComponent,
  initTheme,
  SessionManager,
} from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import { statecraft } from "../../extension.ts";
import { scriptedProvider } from "../scripted/provider.ts";
import { createSandbox } from "../scripted/sandbox.ts";
import { Script } from "../scripted/script.ts";

/** Medians, in milliseconds. */
export interface FrameTimes {
  /** Nothing has changed, as on a key press. */
  unchanged: number;
  /** The session has gained a message. */
  afterMessage: number;
}

const WIDTH = 120;
const footerData = {
  getGitBranch: () => "main",
  getExtensionStatuses: () => new Map<string, string>(),
  getAvailableProviderCount: () => 1,
  onBranchChange: () => () => {},
};

function addMessage(manager: SessionManager, index: number): void {
  const reply = fauxAssistantMessage("Done.");
  const usage = { ...reply.usage, input: 1000 + index, totalTokens: 1000 + index };
  manager.appendMessage(index % 2 ? { ...reply, usage } : { role: "user", content: "Go on.", timestamp: 0 });
}

function timeFrames(components: Component[], manager: SessionManager): FrameTimes {
  const frame = (): number => {
    const start = performance.now();
    for (const component of components) component.render(WIDTH);
    return performance.now() - start;
  };
  const median = (before: (index: number) => void): number => {
    const times = Array.from({ length: 41 }, (_, index) => {
      before(index);
      return frame();
    });
    return times.sort((a, b) => a - b)[20] ?? 0;
  };
  return { unchanged: median(() => {}), afterMessage: median((index) => addMessage(manager, index)) };
}

/** Draws our masthead, goal line and footer, and Pi's own footer, over one real session of `entries` messages. */
export async function measureDraw(entries = 100_000): Promise<{ statecraft: FrameTimes; pi: FrameTimes }> {
  const { cwd, agentDir, remove } = createSandbox();
  Object.assign(process.env, { PI_CODING_AGENT_DIR: agentDir, PI_OFFLINE: "1" });
  try {
    initTheme("dark", false);
    const sessionManager = SessionManager.inMemory(cwd);
    for (let index = 0; index < entries; index++) addMessage(sessionManager, index);
    const resourceLoaderOptions = { extensionFactories: [statecraft], noSkills: true };
    const services = await createAgentSessionServices({ cwd, agentDir, resourceLoaderOptions });
    const { provider, model } = scriptedProvider(new Script());
    services.modelRuntime.registerNativeProvider(provider);
    const { session } = await createAgentSessionFromServices({ services, sessionManager, model });

    const ours: Component[] = [];
    const silent = session.extensionRunner.getUIContext();
    const mount: ExtensionUIContext["setFooter"] = (create) => {
      if (create) ours.push(create({ requestRender() {} } as TUI, silent.theme, footerData));
    };
    const setWidget = (_key: string, create: unknown): void => {
      if (typeof create === "function") mount(create as Parameters<typeof mount>[0]);
    };
    await session.bindExtensions({
      mode: "tui",
      uiContext: { ...silent, setFooter: mount, setHeader: mount, setWidget },
    });
    // The script is empty, so the goal stops at its first request and keeps its line.
    await session.prompt("/goal Draw the goal line --check true");
    await sleep(100);
    await session.waitForIdle();
    if (!ours.some((component) => component.render(WIDTH).join().includes("true")))
      throw new Error("The goal line was not drawn.");
    const times = {
      statecraft: timeFrames(ours, sessionManager),
      pi: timeFrames([new FooterComponent(session, footerData)], sessionManager),
    };
    await session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
    session.dispose();
    return times;
  } finally {
    remove();
  }
}
