import type { ExtensionAPI, ExtensionContext, SessionStartEvent } from "@earendil-works/pi-coding-agent";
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

/** Gives the runner a scope for each session and branch. Registered first, so other listeners see restored charts. */
export function listenToSession(pi: ExtensionAPI, runner: Runner, settings: SettingsStore): void {
  function open(ctx: ExtensionContext, cause: RestoreCause): void {
    const { send } = runner.open(ctx, cause, settings.current.goal.autoResume);
    // A prompt given on the command line, and the rest of Pi's start-up, go before any automatic turn.
    setTimeout(() => send({ type: "pi.ready" }));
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
