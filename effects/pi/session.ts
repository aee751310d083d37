import {
  type ExtensionAPI,
  type ExtensionContext,
  parseArgs,
  type SessionStartEvent,
} from "@earendil-works/pi-coding-agent";
import type { RestoreCause } from "../../machines/events.ts";
import type { SettingsStore } from "../../persistence/settings/store.ts";
import type { Runner } from "../runner.ts";

const CAUSES: Record<SessionStartEvent["reason"], RestoreCause> = {
  startup: "restart",
  resume: "restart",
  reload: "reload",
  fork: "fork",
  // A new session holds saved state only if a handoff put it there.
  new: "handoff",
};

/** As in `pi -c -p "/status --json"`, which must not set a goal going. */
function onlyRunsCommands({ hasUI }: ExtensionContext): boolean {
  const { messages } = parseArgs(process.argv.slice(2));
  return !hasUI && messages.length > 0 && messages.every((message) => message.startsWith("/"));
}

/** Gives the runner a scope for each session and branch. Registered first, so other listeners see restored charts. */
export function listenToSession(pi: ExtensionAPI, runner: Runner, settings: SettingsStore): void {
  function open(ctx: ExtensionContext, cause: RestoreCause): void {
    const { send } = runner.open(ctx, cause, settings.current.goal.autoResume && !onlyRunsCommands(ctx));
    // A prompt given on the command line, and the rest of Pi's start-up, go before any automatic turn.
    setTimeout(() => {
      try {
        send({ type: "pi.ready" });
      } catch {
        // A program that embeds Pi has disposed of the session already, of which extensions are not told.
      }
    });
  }

  pi.on("session_start", ({ reason }, ctx) => open(ctx, CAUSES[reason]));
  pi.on("session_tree", (_event, ctx) => open(ctx, "tree"));
  pi.on("session_shutdown", ({ reason, targetSessionFile = "" }) => {
    const handingOff = reason === "new" && runner.world().handoff.matches({ underWay: { moving: "opening" } });
    if (handingOff) runner.send({ type: "handoff.opened", target: targetSessionFile });
    runner.flush();
    runner.close();
  });
}
