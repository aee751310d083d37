import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import * as ai from "@earendil-works/pi-ai";
import * as aiModels from "@earendil-works/pi-ai/models";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import * as typebox from "typebox";
import * as typeboxValue from "typebox/value";
import type { Copy } from "./ui/commands/clashes.ts";

// Only static imports made here resolve to the running Pi's own modules.
const hostModules: Record<string, unknown> = {
  "@earendil-works/pi-ai": ai,
  "@earendil-works/pi-ai/models": aiModels,
  "@earendil-works/pi-coding-agent": agent,
  "@earendil-works/pi-tui": tui,
  typebox,
  "typebox/value": typeboxValue,
};

async function start(pi: agent.ExtensionAPI): Promise<void> {
  const bundle = join(import.meta.dirname, "dist", "statecraft.cjs");
  const native = createRequire(bundle);
  const extension: typeof import("./extension.ts") = existsSync(bundle)
    ? native(bundle)((name: string) => hostModules[name] ?? native(name))
    : await import("./extension.ts");
  extension.statecraft(pi);
}

/** Pi loads the user's copy before it knows whether to trust the project, then drops it for the project's own. */
function standBy(pi: agent.ExtensionAPI): void {
  pi.on("session_start", async (event, ctx) => {
    if (pi.getCommands().some(({ name }) => name.split(":")[0] === "statecraft")) return;
    type Handler = agent.ExtensionHandler<agent.SessionStartEvent>;
    const missed: Handler[] = [];
    const on = (name: "session_start", handler: Handler): (() => void) => {
      if (name === "session_start") missed.push(handler);
      return pi.on(name, handler);
    };
    await start({ ...pi, on: on as typeof pi.on });
    for (const handler of missed) await handler(event, ctx);
  });
}

export default async function load(pi: agent.ExtensionAPI): Promise<void> {
  // Two copies would each take the goal's turns, so only the first to load runs.
  const copy: Copy = { root: import.meta.dirname, spare: false };
  pi.events.emit("statecraft:copy", copy);
  if (copy.spare) standBy(pi);
  else await start(pi);
}
