import type { App } from "../../effects/api.ts";
import { meantSubcommand } from "../../machines/rules/subcommands.ts";
import { anyHas } from "../../machines/world.ts";
import { HELP_SYNONYMS, nearMiss } from "./near-miss.ts";

const MAX_FOCUS = 4000;

const HELP = `/handoff [focus]   Continue in a fresh session, from a summary that stresses the focus
/handoff cancel    Stop a handoff that is under way`;

const SYNONYMS = {
  cancel: ["stop", "off", "abort", "undo", "back", "pause", "clear", "quit", "exit", "no"],
  help: [...HELP_SYNONYMS, "status", "show", "list", "info"],
};

export function registerHandoffCommand({ workflows, command, notify }: App): void {
  command("handoff", {
    description: "Continue in a fresh session, from a summary",
    words: { cancel: "Stop a handoff that is under way", help: "Show usage" },
    run(focus, ctx) {
      if (focus.toLowerCase() === "cancel") {
        if (!workflows.world().handoff.matches("underWay")) throw new Error("No handoff is under way.");
        return workflows.send({ type: "handoff.cancelled" });
      }
      if (/^(?:help|--help|-h)$/i.test(focus)) return notify(ctx, HELP);
      const meant = meantSubcommand(focus, SYNONYMS);
      if (meant) throw nearMiss("handoff", meant, "a focus");
      if (focus.length > MAX_FOCUS) throw new Error(`A handoff's focus may have at most ${MAX_FOCUS} characters.`);
      // A handoff aborts a workflow's run, and Pi's queue does not move to the new session.
      if (ctx.hasPendingMessages() && anyHas(workflows.world(), "loop"))
        throw new Error("A message of yours is still queued, and would be left behind. Hand off once Pi has read it.");
      workflows.request({ type: "handoff.start", focus, by: "user" });
    },
  });
}
