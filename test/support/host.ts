import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InMemoryCredentialStore } from "@earendil-works/pi-ai";
import {
  createAgentSessionFromServices,
  createAgentSessionRuntime,
  createAgentSessionServices,
  initTheme,
  ModelRuntime,
  SessionManager,
} from "@earendil-works/pi-coding-agent";
import { expect, onTestFinished } from "vitest";
import { statecraft } from "../../extension.ts";
import { scriptedProvider } from "../../scripts/scripted/provider.ts";
import { createSandbox, type Sandbox, type SandboxOptions, writeFiles } from "../../scripts/scripted/sandbox.ts";
import { Script, type Step } from "../../scripts/scripted/script.ts";

export interface HostOptions extends SandboxOptions {
  script?: Step[];
  /** Ours, with something added. */
  statecraft?: unknown;
  /** Other extensions' factories, loaded after ours. */
  extensions?: unknown[];
  /** False gives no UI, as in print mode; notices then go to stderr. */
  ui?: boolean;
  flags?: Record<string, boolean | string>;
  /** Reuse these folders, and open this session. */
  sandbox?: Sandbox;
  sessionFile?: string;
  /** The user's answers to dialogs, in order: a value, or a function of the dialog. With none left, it stays open. */
  answers?: unknown[];
}

/** The user's side of Pi's dialogs, as an RPC client sees them. */
function createUser(defaults, answers) {
  const user = { notices: [], dialogs: [], statuses: new Map(), answers: [...answers] };
  const ask = (kind, cancelled) => (title, detail, options) => {
    const dialog = { kind, title, detail, options };
    user.dialogs.push(dialog);
    return new Promise((resolve) => {
      options?.signal?.addEventListener("abort", () => resolve(cancelled));
      if (options?.timeout) setTimeout(resolve, options.timeout, cancelled).unref();
      if (user.answers.length === 0) return;
      const answer = user.answers.shift();
      Promise.resolve(typeof answer === "function" ? answer(dialog) : answer).then(resolve);
    });
  };
  const uiContext = {
    ...defaults,
    notify: (text, level = "info") => user.notices.push({ text, level }),
    setStatus: (key, text) => user.statuses.set(key, text),
    confirm: ask("confirm", false),
    select: ask("select", undefined),
    input: ask("input", undefined),
    editor: ask("editor", undefined),
  };
  return { user, uiContext };
}

/** The real Pi in this process, in RPC mode, with our extension and a scripted model. It ends with the test. */
export async function startHost(options: HostOptions = {}) {
  const sandbox = options.sandbox ?? createSandbox(options);
  const { cwd, agentDir } = sandbox;
  process.env.PI_CODING_AGENT_DIR = agentDir;
  initTheme("dark", false);
  const script = new Script(options.script);
  const { provider, model } = scriptedProvider(script, options.contextWindow);
  const modelRuntime = await ModelRuntime.create({
    credentials: new InMemoryCredentialStore(),
    modelsPath: null,
    refreshOnCreate: false,
  });
  modelRuntime.registerNativeProvider(provider);

  const sessions = join(agentDir, "sessions");
  const runtime = await createAgentSessionRuntime(
    async ({ sessionManager, sessionStartEvent }) => {
      const services = await createAgentSessionServices({
        cwd,
        agentDir,
        modelRuntime,
        extensionFlagValues: new Map(Object.entries(options.flags ?? {})),
        resourceLoaderOptions: {
          extensionFactories: [options.statecraft ?? statecraft, ...(options.extensions ?? [])],
          noSkills: true,
        },
      });
      expect(services.resourceLoader.getExtensions().errors).toEqual([]);
      const created = await createAgentSessionFromServices({ services, sessionManager, sessionStartEvent, model });
      return { ...created, services, diagnostics: services.diagnostics };
    },
    {
      cwd,
      agentDir,
      sessionManager: options.sessionFile
        ? SessionManager.open(options.sessionFile, sessions)
        : SessionManager.create(cwd, sessions),
    },
  );

  const errors = [];
  const { user, uiContext } = createUser(runtime.session.extensionRunner.getUIContext(), options.answers ?? []);
  const bind = () =>
    runtime.session.bindExtensions({
      ...(options.ui === false ? { mode: "json" } : { mode: "rpc", uiContext }),
      onError: (error) => errors.push(error),
      commandContextActions: {
        waitForIdle: () => runtime.session.waitForIdle(),
        newSession: (how) => runtime.newSession(how),
        fork: (entryId, how) => runtime.fork(entryId, how),
        navigateTree: (entryId, how) => runtime.session.navigateTree(entryId, how),
        switchSession: (path, how) => runtime.switchSession(path, how),
        reload: () => runtime.session.reload(),
      },
    });
  runtime.setRebindSession(bind);
  await bind();

  let closing: Promise<void> | undefined;
  const host = {
    ...sandbox,
    ...user,
    runtime,
    script,
    requests: script.requests,
    reviews: script.reviews,
    /** Errors that Pi caught in extensions. A test fails if it leaves any here. */
    errors,
    get session() {
      return runtime.session;
    },
    /** Every notice so far, as one text. */
    said: () => user.notices.map(({ text }) => text).join("\n"),
    entries: () => runtime.session.sessionManager.getBranch(),
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    write: (files) => writeFiles(cwd, files),
    /** Types a prompt or command. A command returns at once; a prompt returns when its run ends. */
    type: (text, streamingBehavior?) => runtime.session.prompt(text, { source: "rpc", streamingBehavior }),
    /** Types, then waits until Pi has come to rest. */
    async run(text) {
      await host.type(text);
      await host.idle();
    },
    /** Waits until Pi has been idle, with no new request or entry, for a few turns of the timers. */
    async idle() {
      const mark = () => `${script.requests.length} ${runtime.session.sessionManager.getLeafId()}`;
      for (let calm = 0; calm < 4; ) {
        const before = mark();
        await runtime.session.waitForIdle();
        await sleep(2);
        calm = runtime.session.isIdle && mark() === before ? calm + 1 : 0;
      }
    },
    /** Waits until the model has had this many requests. */
    requested: (count) => expect.poll(() => script.requests.length).toBeGreaterThanOrEqual(count),
    /** What `/status --json` prints. */
    async status() {
      const seen = user.notices.length;
      await host.type("/status --json");
      const isJson = ({ text }, index) => index >= seen && text.startsWith("{");
      await expect.poll(() => user.notices.some(isJson)).toBe(true);
      return JSON.parse(user.notices.splice(user.notices.findIndex(isJson), 1)[0].text);
    },
    /** Opens the session file in a new Pi exactly as it is on disk now, as after `kill -9`. */
    async restart(more: HostOptions = {}) {
      const { sessionFile } = runtime.session;
      const saved = readFileSync(sessionFile);
      await host.close();
      writeFiles("/", { [sessionFile]: saved });
      return startHost({ ...options, script: [], answers: [], sandbox, sessionFile, ...more });
    },
    close() {
      closing ??= runtime.dispose();
      return closing;
    },
  };
  onTestFinished(async () => {
    await host.close();
    if (!options.sandbox) sandbox.remove();
    expect(errors).toEqual([]);
  });
  return host;
}
