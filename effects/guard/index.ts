import { formatDuration, plural } from "../../machines/rules/format.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import type { Shared } from "../feature.ts";
import { distinct, type Guard } from "./vet.ts";

export type { Guard };

const GUARDED_TOOLS = new Set(["bash", "powershell", "read", "grep", "edit", "write"]);

/** Puts the model's tool calls before the guard. */
export function registerGuard(app: App, { guard }: Shared): void {
  const { pi, settings } = app;

  const switchedOffBy = (): string | undefined =>
    settings.effective.find(({ path }) => path === "guard.enabled")?.source;

  pi.on("session_start", (_event, ctx) => {
    if (settings.current.guard.enabled) return;
    app.notify(
      ctx,
      `The shell guard is off (set by ${switchedOffBy()}): the model's commands run unchecked.`,
      "warning",
    );
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const refusal = GUARDED_TOOLS.has(toolName)
      ? await guard.vetCall(toolName, input as Record<string, unknown>, ctx)
      : null;
    if (!refusal) return undefined;
    const findings = distinct(refusal.findings, (finding) => modelText("guard-finding", { ...finding }));
    return {
      block: true,
      reason: modelText("guard-refusal", { cause: modelText(`guard-${refusal.cause}`), findings: findings.join("\n") }),
    };
  });

  pi.on("tool_result", async (event, ctx) => {
    if (!settings.current.guard.enabled || (event.toolName !== "grep" && event.toolName !== "bash")) return undefined;
    const { screenSearch } = await import("./judge.ts");
    return screenSearch(event, ctx.cwd, settings.current.guard);
  });

  app.statusSection({
    lines() {
      const { enabled, timeoutSeconds, rules, allow, confirm, block } = settings.current.guard;
      if (!enabled) return [`Guard: off (set by ${switchedOffBy()})`];
      const own = Object.keys(rules).length + allow.length + confirm.length + block.length;
      const refusals = guard.refusals();
      const facts = [
        "on",
        `waits ${formatDuration(timeoutSeconds * 1000)} in a goal`,
        ...(own > 0 ? [`${plural(own, "rule")} of yours`] : []),
        ...(refusals > 0 ? [`${plural(refusals, "call")} refused`] : []),
      ];
      return [`Guard: ${facts.join(" · ")}`];
    },
  });
}
