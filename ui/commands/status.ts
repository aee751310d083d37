import type { App, StatusSection } from "../../effects/api.ts";
import { summariesOf } from "../../machines/status.ts";
import { setExitCode } from "../exit-code.ts";

/** As JSON escapes, so that the text boundary leaves the values exact. */
const UNPRINTABLE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

export function registerStatusCommand(
  { workflows, command, notify }: App,
  { statusSections: sections }: { statusSections: StatusSection[] },
): void {
  command("status", {
    description: "Show every workflow",
    words: { "--json": "One line for scripts" },
    run(args, ctx) {
      const status = workflows.status();
      const damage = workflows.damage();
      if (args === "--json") {
        const json = JSON.stringify(damage ? { ...status, error: damage } : status);
        notify(
          ctx,
          json.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`),
        );
        if (damage) setExitCode(ctx, 1);
        return;
      }
      if (args) throw new Error("Usage: /status [--json]");
      const lines = [
        ...(damage ? [damage] : []),
        ...summariesOf(workflows.world()),
        ...sections.flatMap((section) => section.lines(ctx)),
      ];
      notify(ctx, lines.join("\n"));
    },
  });
}
