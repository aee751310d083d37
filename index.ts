import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionHandler, SessionStartEvent } from "@earendil-works/pi-coding-agent";
import type { Copy } from "./ui/commands/clashes.ts";

/** The oldest release that passes our tests: `npm run test:oldest`. */
export const OLDEST_PI = "1.9.1";

/** Only imports made in this file resolve to the running Pi's own modules. None is static: an older Pi lacks some. */
async function hostModules(): Promise<Record<string, unknown>> {
  return {
    "@earendil-works/pi-ai": await import("@earendil-works/pi-ai"),
    "@earendil-works/pi-ai/models": await import("@earendil-works/pi-ai/models"),
    "@earendil-works/pi-coding-agent": await import("@earendil-works/pi-coding-agent"),
    "@earendil-works/pi-tui": await import("@earendil-works/pi-tui"),
    typebox: await import("typebox"),
    "typebox/value": await import("typebox/value"),
  };
}

async function isSupported(pi: ExtensionAPI): Promise<boolean> {
  // Before 0.74 Pi had another name, so the import below would fail, or find a copy that is not the one running.
  if (!("appendUsage" in pi)) return false;
  const { VERSION } = await import("@earendil-works/pi-coding-agent");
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

async function start(pi: ExtensionAPI): Promise<void> {
  const bundle = join(import.meta.dirname, "dist", "statecraft.cjs");
  const native = createRequire(bundle);
  const host = await hostModules();
  const extension: typeof import("./extension.ts") = existsSync(bundle)
    ? native(bundle)((name: string) => host[name] ?? native(name))
    : await import("./extension.ts");
  extension.statecraft(pi);
}

/** Pi loads the user's copy before it knows whether to trust the project, then drops it for the project's own. */
function standBy(pi: ExtensionAPI): void {
  pi.on("session_start", async (event, ctx) => {
    if (pi.getCommands().some(({ name }) => name.split(":")[0] === "statecraft")) return;
    type Handler = ExtensionHandler<SessionStartEvent>;
    const missed: Handler[] = [];
    const on = (name: "session_start", handler: Handler): (() => void) => {
      if (name === "session_start") missed.push(handler);
      return pi.on(name, handler);
    };
    await start({ ...pi, on: on as typeof pi.on });
    for (const handler of missed) await handler(event, ctx);
  });
}

export default async function load(pi: ExtensionAPI): Promise<void> {
  if (!(await isSupported(pi))) return askForUpdate(pi);
  // Two copies would each take the goal's turns, so only the first to load runs.
  const copy: Copy = { root: import.meta.dirname, spare: false };
  pi.events.emit("statecraft:copy", copy);
  if (copy.spare) standBy(pi);
  else await start(pi);
}
