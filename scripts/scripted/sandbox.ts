import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { packageRoot } from "../../persistence/resources.ts";
import { type Script, scriptedModel } from "./script.ts";
import { serveScript } from "./server.ts";

/** By path. Anything but text and bytes is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

export interface SandboxOptions {
  /** In the project. */
  files?: Files;
  /** In Pi's agent folder. */
  agentFiles?: Files;
  /** `statecraft.json`. */
  settings?: object;
  /** Pi's `settings.json`. */
  piSettings?: object;
  contextWindow?: number;
}

export interface Sandbox {
  root: string;
  cwd: string;
  agentDir: string;
  remove(): void;
}

export const piCli: string = join(packageRoot, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const raw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), raw ? content : JSON.stringify(content, null, 2));
  }
}

/** A temporary project and agent folder, so that no run sees the user's own. */
export function createSandbox({ files = {}, agentFiles, settings, piSettings }: SandboxOptions = {}): Sandbox {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "statecraft-")));
  const [cwd, agentDir] = [join(root, "project"), join(root, "agent")];
  writeFiles(cwd, files);
  writeFiles(agentDir, {
    "settings.json": {
      // Pi 1.9 greets a first start with an animation that takes the keyboard.
      radiusIntroShown: true,
      defaultProvider: "scripted",
      defaultModel: scriptedModel().id,
      retry: { baseDelayMs: 1, provider: { maxRetries: 0 } },
      ...piSettings,
    },
    ...(settings && { "statecraft.json": settings }),
    ...agentFiles,
  });
  return { root, cwd, agentDir, remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }) };
}

export interface CliSandbox extends Sandbox {
  /** For Pi's process: offline, with none of the user's keys. */
  env: Record<string, string>;
  /** The scripted model's endpoint. */
  url: string;
}

/** A sandbox whose default model is `script`, served on loopback for the real CLI. */
export async function createCliSandbox(script: Script, options: SandboxOptions = {}): Promise<CliSandbox> {
  const { url, close } = await serveScript(script);
  const scripted = {
    baseUrl: url,
    api: "openai-completions",
    apiKey: "none",
    models: [scriptedModel(options.contextWindow)],
  };
  const sandbox = createSandbox({
    ...options,
    agentFiles: { "models.json": { providers: { scripted } }, ...options.agentFiles },
  });
  const env = {
    PATH: process.env.PATH ?? "",
    HOME: sandbox.root,
    LANG: "C.UTF-8",
    PI_OFFLINE: "1",
    PI_CODING_AGENT_DIR: sandbox.agentDir,
  };
  const remove = (): void => {
    close();
    sandbox.remove();
  };
  return { ...sandbox, env, url, remove };
}
