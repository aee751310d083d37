import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionHandler, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import { packageRoot } from "../persistence/resources.ts";
import type { Copy } from "./api.ts";
import { type Bundle, openBundle } from "./bundle.ts";

// Decides whether this copy runs, and loads it. Nothing of Pi's is imported here: an older Pi lacks some of it.

/** The oldest release that passes our tests: `npm run test:oldest`. */
export const OLDEST_PI = "1.9.1";

const HOST_MODULES = [
  "@earendil-works/pi-ai",
  "@earendil-works/pi-ai/models",
  "@earendil-works/pi-coding-agent",
  "@earendil-works/pi-tui",
  "typebox",
  "typebox/value",
];

/** Imports as index.ts does. */
type Importer = <Module>(name: string) => Promise<Module>;

async function isSupported(pi: ExtensionAPI, load: Importer): Promise<boolean> {
  // Before 0.74 Pi had another name, so the import below would fail, or find a copy that is not the one running.
  if (!("appendUsage" in pi)) return false;
  const { VERSION } = await load<{ VERSION: string }>("@earendil-works/pi-coding-agent");
  const order = (version: string): number =>
    version.split(".", 3).reduce((sum, part) => sum * 1e4 + Number.parseInt(part, 10), 0);
  return order(VERSION) >= order(OLDEST_PI);
}

function askForUpdate(pi: ExtensionAPI): void {
  const text = `pi-statecraft is off: it needs Pi ${OLDEST_PI} or newer. Run \`pi update\`, then start Pi again.`;
  pi.on("session_start", (_event, ctx) => {
    if (ctx.hasUI) ctx.ui.notify(text, "error");
    else process.stderr.write(`${text}\n`);
  });
}

/** Opened once for the process, and evaluated for each session. */
let bundle: Bundle | undefined;

async function run(pi: ExtensionAPI, load: Importer): Promise<void> {
  const dist = join(packageRoot, "dist");
  if (!bundle && existsSync(join(dist, "statecraft.cjs"))) bundle = openBundle(dist);
  const host = new Map<string, unknown>();
  for (const name of HOST_MODULES) host.set(name, await load(name));
  const { statecraft } = (bundle ? bundle(host) : await load("./extension.ts")) as {
    statecraft(pi: ExtensionAPI): void;
  };
  statecraft(pi);
}

/** Pi loads the user's copy before it knows whether to trust the project, then drops it for the project's own. */
function standBy(pi: ExtensionAPI, load: Importer): void {
  pi.on("session_start", async (event, ctx) => {
    if (pi.getCommands().some(({ name }) => name.split(":")[0] === "statecraft")) return;
    type Handler = ExtensionHandler<SessionStartEvent>;
    const missed: Handler[] = [];
    const on = (name: "session_start", handler: Handler): (() => void) => {
      if (name === "session_start") missed.push(handler);
      return pi.on(name, handler);
    };
    await run({ ...pi, on: on as typeof pi.on }, load);
    for (const handler of missed) await handler(event, ctx);
  });
}

export async function start(pi: ExtensionAPI, load: Importer): Promise<void> {
  if (!(await isSupported(pi, load))) return askForUpdate(pi);
  // Two copies would each take the goal's turns, so only the first to load runs.
  const copy: Copy = { root: packageRoot, spare: false };
  pi.events.emit("statecraft:copy", copy);
  if (copy.spare) standBy(pi, load);
  else await run(pi, load);
}
