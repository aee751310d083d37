import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { formatDuration, plural } from "../../machines/rules/format.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { type Answer, createConfirmer, isShell } from "./confirm.ts";
import type { Finding } from "./rules/findings.ts";

export interface Guard {
  /** Null if the command may run, else the refusal for the user. Confirms as for the model's own commands. */
  vetCommand(command: string, ctx: ExtensionContext): Promise<string | null>;
}

interface Refusal {
  cause: Exclude<Answer, "allowed"> | "blocked";
  findings: Finding[];
}

const GUARDED_TOOLS = new Set(["bash", "powershell", "read", "grep", "edit", "write"]);

const CAUSES: Record<Refusal["cause"], string> = {
  blocked: "The shell guard blocks this command",
  declined: "The shell guard asked, and this command was not allowed",
  unanswered: "The shell guard asked about this command, and no answer came in time",
  "no-ui": "The shell guard must ask about this command, and cannot in this mode",
};

const distinct = (findings: Finding[], describe: (finding: Finding) => string): string[] => [
  ...new Set(findings.map(describe)),
];

export function registerGuard(app: App): Guard {
  const { pi, settings } = app;
  const confirm = createConfirmer(app);
  let refusals = 0;

  async function vet(tool: string, input: Record<string, unknown>, ctx: ExtensionContext): Promise<Refusal | null> {
    if (!settings.current.guard.enabled) return null;
    const { judgeCall } = await import("./judge.ts");
    const { verdict, findings } = judgeCall(tool, input, ctx.cwd, settings.current.guard);
    if (verdict === "allow") return null;
    const subject = String(isShell(tool) ? input.command : (input.path ?? "."));
    const cause = verdict === "block" ? "blocked" : await confirm({ tool, subject, findings }, ctx);
    if (cause === "allowed") return null;
    refusals++;
    return { cause, findings };
  }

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
    const refusal = GUARDED_TOOLS.has(toolName) ? await vet(toolName, input as Record<string, unknown>, ctx) : null;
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
      const facts = [
        "on",
        `waits ${formatDuration(timeoutSeconds * 1000)} in a goal`,
        ...(own > 0 ? [`${plural(own, "rule")} of yours`] : []),
        ...(refusals > 0 ? [`${plural(refusals, "call")} refused`] : []),
      ];
      return [`Guard: ${facts.join(" · ")}`];
    },
  });

  return {
    async vetCommand(command, ctx) {
      const refusal = await vet("bash", { command }, ctx);
      if (!refusal) return null;
      const reasons = distinct(refusal.findings, ({ reason, rule }) => `${reason} (${rule})`);
      return `${CAUSES[refusal.cause]}: it ${reasons.join(" and ")}.`;
    },
  };
}
