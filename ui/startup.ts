import type { App } from "../effects/api.ts";

export function reportStartupProblems({ pi, settings, notify }: App): void {
  pi.on("session_start", (_event, ctx) => {
    if (settings.problems.length > 0) notify(ctx, settings.problems.join("\n"), "error");
  });
}
